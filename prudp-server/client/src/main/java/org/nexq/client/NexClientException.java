package org.nexq.client;

/**
 * A connection could not be made, has ended, or gave no answer in time. An error that the server answered is a
 * {@link org.nexq.model.NexException} instead.
 */
public final class NexClientException extends RuntimeException {
    private static final long serialVersionUID = 1;

    NexClientException(String sentence) {
        super(sentence);
    }

    NexClientException(String sentence, Throwable cause) {
        super(sentence, cause);
    }
}
