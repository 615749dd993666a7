package org.nexq.internal.envelope;

/** An envelope that does not decode. Its neighbours in the batch are unharmed. */
public final class MalformedEnvelopeException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public MalformedEnvelopeException(String message) {
        super(message);
    }
}
