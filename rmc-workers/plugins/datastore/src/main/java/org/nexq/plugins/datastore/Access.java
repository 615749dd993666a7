package org.nexq.plugins.datastore;

/** The kind of a {@link Permission}. */
public enum Access {
    /** Anybody. */
    PUBLIC,
    /** The owner's friends. */
    FRIENDS,
    /** The recipients. */
    LISTED,
    /** Nobody. */
    PRIVATE,
    /** Those of the recipients who are the owner's friends. */
    LISTED_FRIENDS;

    boolean needsFriendship() {
        return this == FRIENDS || this == LISTED_FRIENDS;
    }

    boolean needsListing() {
        return this == LISTED || this == LISTED_FRIENDS;
    }
}
