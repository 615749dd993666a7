package org.nexq.internal.control;

import java.io.IOException;

/** The other process understood a request and said no. The message is its sentence. */
public final class RefusedException extends IOException {
    private static final long serialVersionUID = 1L;

    RefusedException(String sentence) {
        super(sentence);
    }
}
