package org.nexq.model;

/**
 * Bytes that are not a value of the expected type. A call that ends with it is answered with {@code
 * Core::InvalidArgument}. It has no stack trace, since any peer can cause one: the message names the field.
 */
public final class DecodeException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean overLimit;

    /** Says what is wrong with the bytes. */
    public DecodeException(String message) {
        this(message, false);
    }

    DecodeException(String message, boolean overLimit) {
        super(message, null, false, false);
        this.overLimit = overLimit;
    }

    /** Whether the bytes broke {@link Encoding#maxListLength()} or {@link Encoding#maxDepth()}. */
    public boolean overLimit() {
        return overLimit;
    }

    DecodeException in(String field) {
        return new DecodeException(field + ": " + getMessage(), overLimit);
    }
}
