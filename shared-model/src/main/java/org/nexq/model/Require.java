package org.nexq.model;

/** Checks of settings, with messages fit to show to an operator. */
final class Require {
    private Require() {}

    static int between(String what, int value, int min, int max) {
        if (value < min || value > max) {
            throw new IllegalArgumentException(what + " must be from " + min + " to " + max + ", not " + value);
        }
        return value;
    }

    static int either(String what, int value, int one, int other) {
        if (value != one && value != other) {
            throw new IllegalArgumentException(what + " must be " + one + " or " + other + ", not " + value);
        }
        return value;
    }
}
