package org.nexq.plugins.datastore;

import org.nexq.model.U16;

/** The slot that a new object goes into, or 65535, and whether the one that is there is deleted. */
public record PersistenceInitParam(@U16 int slot, boolean deleteLastObject) {
    /** The object goes into no slot. */
    public static final PersistenceInitParam NONE = new PersistenceInitParam(StoredObject.NO_SLOT, true);
}
