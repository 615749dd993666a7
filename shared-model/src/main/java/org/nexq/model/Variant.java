package org.nexq.model;

/** A value that carries its own type. */
public sealed interface Variant {
    /** No value. */
    record None() implements Variant {}

    /** A signed 64-bit integer. */
    record Signed(long value) implements Variant {}

    /** A floating-point number. */
    record Real(double value) implements Variant {}

    /** A boolean. */
    record Bool(boolean value) implements Variant {}

    /** A string. */
    record Text(String value) implements Variant {}

    /** A date and time. */
    record Time(DateTime value) implements Variant {}

    /** An unsigned 64-bit integer, in the bits of a {@code long}. */
    record Unsigned(long value) implements Variant {}
}
