package org.nexq.internal.config;

/** Thrown by a section's constructor. The binder adds the section's name and the key's place in the file. */
final class InvalidKey extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final String key;

    InvalidKey(String key, String problem) {
        super(problem);
        this.key = key;
    }

    /** {@code problem} continues a sentence that begins with the key. */
    static void require(boolean holds, String key, String problem) {
        if (!holds) {
            throw new InvalidKey(key, problem);
        }
    }

    String key() {
        return key;
    }
}
