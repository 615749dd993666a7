package org.nexq.plugins.datastore;

import org.nexq.api.store.FileStore;

/**
 * @param maxObjects how many a player may have, with the uploads that they have under way
 * @param maxMib the size of those together
 * @param bareUrls whether URLs go without their scheme, for a game that adds it
 */
record DataStoreSettings(
        int maxObjects,
        int maxMib,
        int maxFileMib,
        int uploadMibPerHour,
        int writesPerMinute,
        int persistenceSlots,
        Review review,
        boolean expire,
        boolean bareUrls) {
    static final DataStoreSettings DEFAULTS =
            new DataStoreSettings(2000, 256, 10, 1024, 600, 16, Review.AS_FLAGGED, true, false);

    private static final int MAX_UPLOAD_MIB = 1_000_000;

    /** Which objects wait for an operator's approval. */
    enum Review {
        AS_FLAGGED,
        NONE,
        ALL
    }

    DataStoreSettings {
        require("max-objects", maxObjects, 1, Integer.MAX_VALUE);
        require("max-mib", maxMib, 1, Integer.MAX_VALUE);
        require("max-file-mib", maxFileMib, 1, FileStore.MAX_SIZE >> 20);
        require("upload-mib-per-hour", uploadMibPerHour, maxFileMib, MAX_UPLOAD_MIB);
        require("writes-per-minute", writesPerMinute, Limits.BATCH, Integer.MAX_VALUE);
        require("persistence-slots", persistenceSlots, 1, StoredObject.NO_SLOT);
    }

    boolean reviews(long flags) {
        return review == Review.ALL || (review == Review.AS_FLAGGED && (flags & StoredObject.NEEDS_REVIEW) != 0);
    }

    /** A URL as this game takes it. */
    String forGame(String url) {
        return bareUrls ? url.replaceFirst("^https?://", "") : url;
    }

    private static void require(String key, int value, int min, int max) {
        if (value < min || value > max) {
            throw new IllegalArgumentException(
                    key + " must be " + (max == Integer.MAX_VALUE ? "at least " + min : "from " + min + " to " + max));
        }
    }
}
