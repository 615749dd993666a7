package org.nexq.plugins.datastore;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.nexq.model.Codec;
import org.nexq.model.Encoding;
import org.nexq.model.NexVersion;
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
        String digest,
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

    private record Reviewed(String file, String name, List<String> tags, byte[] metaBinary) {}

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

    /** Stands for all that a review is about: the file, the name, the tags and the meta binary. */
    private static String digestOf(StoredObject object, MetaInfo meta) {
        try {
            byte[] reviewed = Codec.of(Reviewed.class)
                    .encode(
                            new Reviewed(object.file(), object.name(), meta.tags(), object.metaBinary()),
                            Encoding.of(new NexVersion(4, 0, 0)));
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(reviewed), 0, 12);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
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
                digestOf(object, meta),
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
