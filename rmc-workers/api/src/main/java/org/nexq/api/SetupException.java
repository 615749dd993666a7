package org.nexq.api;

/** A reason why the server cannot start. The operator sees the message, and no stack trace. */
public final class SetupException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Takes a sentence that names the cause and, where it can, the remedy. */
    public SetupException(String message) {
        super(message);
    }
}
