package org.nexq.plugins.datastore;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.nexq.model.Pid;
import org.nexq.model.U64;

/** An object as operators see it, and as it is exported: without its passwords, and with a link to its file. */
record ObjectReport(
        @U64 long id,
        @Pid long owner,
        String name,
        int type,
        long size,
        long version,
        Status status,
        Permission permission,
        Permission updatePermission,
        Optional<Integer> slot,
        Instant created,
        Instant updated,
        Optional<Instant> expires,
        long reads,
        long flags,
        long referDataId,
        List<String> tags,
        List<SlotRating> ratings,
        byte[] metaBinary,
        Optional<String> url) {
    private static final Duration LINK_VALIDITY = Duration.ofDays(7);

    enum Status {
        VISIBLE(StoredObject.VISIBLE),
        PENDING(StoredObject.PENDING),
        REJECTED(StoredObject.REJECTED);

        final int number;

        Status(int number) {
            this.number = number;
        }

        static Status of(int number) {
            return Stream.of(values())
                    .filter(status -> status.number == number)
                    .findAny()
                    .orElseThrow();
        }
    }

    static ObjectReport of(ObjectTable objects, StoredObject object) {
        MetaInfo meta = objects.describe(object, MetaInfo.EVERYTHING);
        List<SlotRating> ratings = objects.query(
                        "SELECT slot, total, rating_count, initial_value FROM datastore_ratings WHERE data_id = ? ORDER BY slot",
                        object.id())
                .list(SlotRating.class);
        return new ObjectReport(
                object.id(),
                object.owner(),
                object.name(),
                object.dataType(),
                object.size(),
                object.version(),
                Status.of(object.status()),
                meta.permission(),
                meta.updatePermission(),
                Optional.of(object.slot()).filter(slot -> slot != StoredObject.NO_SLOT),
                object.created(),
                object.updated(),
                meta.expires().toInstant().filter(time -> time.isBefore(StoredObject.FOREVER)),
                object.referredCount(),
                object.flags(),
                object.referDataId(),
                meta.tags(),
                ratings,
                object.metaBinary(),
                Optional.of(object.file())
                        .filter(file -> !file.isEmpty())
                        .map(file -> objects.files().downloadUrl(file, LINK_VALIDITY)));
    }
}
