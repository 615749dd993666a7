package org.nexq.plugins.datastore;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Applies a {@link ChangeMetaParam}. The caller holds the lock. */
record MetaChanges(ObjectTable objects, Permissions permissions, Mailboxes mailboxes) {
    private static final int NAME = 0x1;
    private static final int PERMISSION = 0x2;
    private static final int UPDATE_PERMISSION = 0x4;
    private static final int PERIOD = 0x8;
    private static final int META_BINARY = 0x10;
    private static final int TAGS = 0x20;
    private static final int UPDATED = 0x40;
    private static final int DATA_TYPE = 0x80;
    private static final int REFERRED_COUNT = 0x100;
    private static final int STATUS = 0x200;

    void apply(long pid, long dataId, ChangeMetaParam change) {
        StoredObject object =
                permissions.updatable(pid, objects.resolve(dataId, change.target()), change.updatePassword());
        MetaInfo before = objects.describe(object, MetaInfo.EVERYTHING);
        requireEqual(change.comparison(), before);
        long id = object.id();
        long mask = change.mask();
        Instant now = objects.now();
        when(mask, NAME, () -> {
            Limits.requireName(change.name());
            objects.set(id, "name = ?", change.name());
        });
        when(mask, PERMISSION, () -> setPermission(id, ObjectTable.Right.READ, change.permission()));
        when(mask, UPDATE_PERMISSION, () -> {
            setPermission(id, ObjectTable.Right.UPDATE, change.updatePermission());
            dropOthersUploads(object);
        });
        when(mask, PERIOD, () -> {
            Limits.requirePeriod(change.period());
            objects.set(id, "period = ?, expires = ?", change.period(), object.renewed(now, change.period()));
        });
        when(mask, META_BINARY, () -> {
            Limits.requireMetaBinary(change.metaBinary());
            objects.set(id, "meta_binary = ?", (Object) change.metaBinary());
        });
        when(mask, TAGS, () -> {
            Limits.requireTags(change.tags());
            objects.setTags(id, change.tags());
        });
        when(mask, UPDATED, () -> objects.set(id, "updated = ?", now));
        when(mask, DATA_TYPE, () -> {
            Limits.requireDataType(change.dataType());
            objects.set(id, "data_type = ?", change.dataType());
        });
        when(mask, REFERRED_COUNT, () -> objects.set(id, "referred_count = ?", change.referredCount()));
        when(mask, STATUS, () -> setStatus(object, change.status()));

        StoredObject after = objects.get(id);
        boolean newBinary = !Arrays.equals(after.metaBinary(), object.metaBinary());
        if (newBinary
                || !after.name().equals(object.name())
                || ((mask & TAGS) != 0 && !change.tags().equals(before.tags()))) {
            objects.reviewAgain(object);
        }
        if (newBinary && object.complete()) {
            mailboxes.announce(objects.get(id), StoredObject.NOTIFY_UPDATE);
        }
    }

    private void setPermission(long id, ObjectTable.Right right, Permission permission) {
        Limits.requireBatch(permission.recipients());
        objects.setPermission(id, right, permission);
    }

    /** Otherwise a player who has lost the permission could still complete an update. */
    private void dropOthersUploads(StoredObject object) {
        objects.context()
                .sql()
                .query(
                        "DELETE FROM datastore_uploads WHERE data_id = ? AND uploader <> ? AND NOT done RETURNING file",
                        object.id(),
                        object.owner())
                .list(String.class)
                .forEach(objects::deleteFile);
    }

    private void setStatus(StoredObject object, int status) {
        Limits.require(
                List.of(StoredObject.VISIBLE, StoredObject.PENDING, StoredObject.REJECTED)
                        .contains(status),
                "the status is unknown");
        Refusal.NOT_ALLOWED.unless(!object.held() || status == object.status(), "only an operator ends a review");
        objects.set(object.id(), "status = ?", status);
    }

    /** The comparison's mask has no bit for the time, so its last three are one place lower. */
    private static void requireEqual(ChangeMetaParam.Comparison wanted, MetaInfo actual) {
        List<Boolean> byBit = List.of(
                wanted.name().equals(actual.name()),
                isSame(wanted.permission(), actual.permission()),
                isSame(wanted.updatePermission(), actual.updatePermission()),
                wanted.period() == actual.period(),
                Arrays.equals(wanted.metaBinary(), actual.metaBinary()),
                Set.copyOf(wanted.tags()).equals(Set.copyOf(actual.tags())),
                wanted.dataType() == actual.dataType(),
                wanted.referredCount() == actual.referredCount(),
                wanted.status() == actual.status());
        for (int bit = 0; bit < byBit.size(); bit++) {
            Refusal.VALUE_NOT_EQUAL.unless(
                    (wanted.mask() >> bit & 1) == 0 || byBit.get(bit), "the comparison has failed");
        }
    }

    private static boolean isSame(Permission one, Permission other) {
        return one.access() == other.access() && Set.copyOf(one.recipients()).equals(Set.copyOf(other.recipients()));
    }

    private static void when(long mask, int bit, Runnable change) {
        if ((mask & bit) != 0) {
            change.run();
        }
    }
}
