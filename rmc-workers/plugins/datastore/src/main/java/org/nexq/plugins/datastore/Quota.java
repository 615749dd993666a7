package org.nexq.plugins.datastore;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.nexq.api.Call;
import org.nexq.api.RateLimit;
import org.nexq.api.Setup;

/** How much a player may store, and how fast. */
final class Quota {
    private final ObjectTable objects;
    private final RateLimit writes;
    private final RateLimit uploadedKib;
    private final RateLimit completedKib;

    private record Usage(long count, long bytes) {}

    Quota(Setup setup, ObjectTable objects) {
        this.objects = objects;
        int kibPerHour = objects.settings().uploadMibPerHour() << 10;
        writes = setup.rateLimit("writes", objects.settings().writesPerMinute(), Duration.ofMinutes(1));
        uploadedKib = setup.rateLimit("uploaded", kibPerHour, Duration.ofHours(1));
        completedKib = setup.rateLimit("completed", 2 * kibPerHour, Duration.ofHours(1));
    }

    /** Begins a call that changes this many things: it takes their permits, and then the lock. */
    void beginWrites(Call call, List<?> items) {
        Limits.requireBatch(items);
        writes.acquire(call.caller(), Math.max(1, items.size()));
        objects.lock();
    }

    void beginWrite(Call call) {
        writes.acquire(call.caller());
        objects.lock();
    }

    void beginUpload(Call call, long size) {
        Limits.require(size <= (long) objects.settings().maxFileMib() << 20, "the file is larger than max-file-mib");
        uploadedKib.acquire(call.caller(), kib(size));
        beginWrite(call);
    }

    /** On S3 each attempt to complete makes a copy, which stays for hours if the attempt fails. */
    void beforeCompleting(Call call, long size) {
        completedKib.acquire(call.caller(), kib(size));
    }

    /** Refuses unless a player has room for so much more. A change that adds nothing is allowed even over the quota. */
    void requireRoom(long pid, int moreObjects, long moreBytes) {

        requireRoom(pid, moreObjects, moreBytes, new Usage(0, 0));
    }

    /** The object that a post was to replace may have left its slot since the post began. */
    void requireRoomToComplete(StoredObject post, Optional<StoredObject> replaced) {
        requireRoom(
                post.owner(),
                replaced.isPresent() ? 0 : 1,
                post.size() - replaced.map(StoredObject::size).orElse(0L),
                new Usage(1, post.size()));
    }

    private void requireRoom(long pid, int moreObjects, long moreBytes, Usage counted) {
        if (moreObjects <= 0 && moreBytes <= 0) {
            return;
        }
        Usage stored = objects.query(
                        "SELECT count(*), coalesce(sum(size), 0) FROM datastore_objects WHERE owner = ?", pid)
                .one(Usage.class);
        Usage updates = objects.query("""
                SELECT count(CASE WHEN o.owner <> u.uploader THEN 1 END),
                    coalesce(sum(CASE WHEN o.owner <> u.uploader THEN u.size WHEN u.size > o.size THEN u.size - o.size END), 0)
                FROM datastore_uploads u JOIN datastore_objects o ON o.id = u.data_id WHERE u.uploader = ? AND NOT u.done
                """, pid).one(Usage.class);
        Refusal.OVER_CAPACITY.unless(
                moreObjects <= 0
                        || stored.count + updates.count - counted.count + moreObjects
                                <= objects.settings().maxObjects(),
                "the player has max-objects already");
        Refusal.OVER_CAPACITY.unless(
                moreBytes <= 0
                        || stored.bytes + updates.bytes - counted.bytes + moreBytes
                                <= (long) objects.settings().maxMib() << 20,
                "the player would have more than max-mib");
    }

    private static int kib(long bytes) {
        return (int) (bytes >> 10) + 1;
    }
}
