package org.nexq.plugins.datastore;

import java.time.Duration;

/** Players' persistence slots. An object in one never expires. */
record Slots(ObjectTable objects) {
    void requireValid(int slot) {
        Limits.requireSlot(slot, objects.settings().persistenceSlots());
    }

    void put(long owner, int slot, long id, boolean deleteLast) {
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
