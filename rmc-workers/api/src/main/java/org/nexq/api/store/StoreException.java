package org.nexq.api.store;

import org.jspecify.annotations.Nullable;

/** A statement failed, or the database could not be reached. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean unavailable;

    /** Creates one; {@code unavailable} is what {@link #isUnavailable} returns. */
    public StoreException(String message, boolean unavailable, @Nullable Throwable cause) {
        super(message, cause);
        this.unavailable = unavailable;
    }

    /**
     * Returns whether the database was down or too busy, so that the same work may succeed later. The caller is then
     * answered {@code RendezVous::DatabaseTemporarilyUnavailable}.
     */
    public boolean isUnavailable() {
        return unavailable;
    }
}
