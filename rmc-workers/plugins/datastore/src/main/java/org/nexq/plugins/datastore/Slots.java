package org.nexq.plugins.datastore;

import java.time.Duration;

/** Players' persistence slots. An object in one never expires. */
record Slots(ObjectTable objects) {
    void requireValid(int slot) {
        Limits.requireSlot(slot, objects.settings().persistenceSlots());
    }

    /**
     * Older uploads that would complete by themselves lose their claim to the slot, or one of them could delete this object.
     *
     * @param newerFrom the lowest id of an upload that began after this object's
     */
    void put(long owner, int slot, long id, boolean deleteLast, long newerFrom) {
        objects.update("""
        UPDATE datastore_uploads SET slot = ? WHERE uploader = ? AND slot = ? AND NOT done AND data_id < ?
        AND (SELECT flags & ? FROM datastore_objects WHERE id = data_id) = 0""", StoredObject.NO_SLOT, owner, slot, newerFrom, StoredObject.NEEDS_COMPLETION);
        objects.inSlot(owner, slot).filter(last -> last.id() != id).ifPresent(last -> takeOut(last, deleteLast));
        objects.set(id, "slot = ?, expires = ?", slot, StoredObject.FOREVER);
    }

    /** Deletes the object, or starts its period. */
    void takeOut(StoredObject object, boolean delete) {
        if (delete) {
            objects.remove(object);
        } else {
            objects.set(
                    object.id(),
                    "slot = ?, expires = ?",
                    StoredObject.NO_SLOT,
                    objects.now().plus(Duration.ofDays(object.period())));
        }
    }
}
