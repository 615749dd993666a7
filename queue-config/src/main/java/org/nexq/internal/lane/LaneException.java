package org.nexq.internal.lane;

/** A lane is damaged and carries nothing more. Its worker has to be replaced. */
public final class LaneException extends RuntimeException {
    private static final long serialVersionUID = 1;

    LaneException(String message) {
        super(message);
    }

    LaneException(String message, Throwable cause) {
        super(message + ": " + cause, cause);
    }
}
