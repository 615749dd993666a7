package org.nexq.plugins.datastore;

import org.nexq.model.Pid;
import org.nexq.model.U16;

/** Names an object by its owner's persistence slot, in place of its id. */
public record PersistenceTarget(@Pid long ownerId, @U16 int slot) {
    /** Names no slot. */
    public static final PersistenceTarget NONE = new PersistenceTarget(0, StoredObject.NO_SLOT);
}
