package org.nexq.plugins.datastore;

import java.util.Set;
import org.nexq.api.Friends;

/** Finds an object for a player, or refuses. */
record Permissions(ObjectTable objects) {
    StoredObject readable(long pid, long id, long password) {
        return require(pid, objects.get(id), ObjectTable.Right.READ, password);
    }

    StoredObject updatable(long pid, long id, long password) {
        return require(pid, objects.get(id), ObjectTable.Right.UPDATE, password);
    }

    StoredObject own(long pid, long id) {
        StoredObject object = objects.get(id);
        requireExists(pid, object);
        Refusal.PERMISSION_DENIED.unless(object.owner() == pid, "only the owner may");
        return object;
    }

    Set<Long> friendsOf(long pid) {
        return objects.context()
                .hook(Friends.class)
                .map(friends -> friends.friendsOf(pid))
                .orElse(Set.of());
    }

    /** Whether the owner counts the player as a friend, if the permission asks that. */
    boolean passesFriendCheck(long pid, StoredObject object, Access access) {
        return object.owner() == pid
                || !access.needsFriendship()
                || friendsOf(object.owner()).contains(pid);
    }

    private StoredObject require(long pid, StoredObject object, ObjectTable.Right right, long password) {
        requireExists(pid, object);
        if (object.owner() == pid) {
            return object;
        }
        boolean reads = right == ObjectTable.Right.READ;
        boolean hasPassword = password != 0 && password == (reads ? object.accessPassword() : object.updatePassword());
        if (!hasPassword && !permits(pid, object, right, reads ? object.access() : object.updateAccess())) {
            throw (password == 0 ? Refusal.PERMISSION_DENIED : Refusal.INVALID_PASSWORD)
                    .because("it is another player's");
        }
        Refusal.UNDER_REVIEW.unless(object.status() != StoredObject.PENDING, "it has not been approved");
        return object;
    }

    private static void requireExists(long pid, StoredObject object) {
        Refusal.NOT_FOUND.unless(
                object.complete() || !object.has(StoredObject.NEEDS_COMPLETION), "its post is not complete");
        Refusal.NOT_FOUND.unless(
                object.owner() == pid || object.status() != StoredObject.REJECTED, "it has been rejected");
    }

    private boolean permits(long pid, StoredObject object, ObjectTable.Right right, Access access) {
        return access != Access.PRIVATE
                && (!access.needsListing()
                        || objects.query(
                                        "SELECT 1 FROM datastore_recipients WHERE data_id = ? AND kind = ? AND pid = ?",
                                        object.id(),
                                        right,
                                        pid)
                                .exists())
                && passesFriendCheck(pid, object, access);
    }
}
