package org.nexq.plugins.datastore;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.nexq.api.Import;
import org.nexq.api.store.FileStore;
import org.nexq.api.store.Row;
import org.nexq.model.NexException;

/** Takes objects from nex-go, with their ids, files and ratings. What is here already is kept. */
record ObjectImport(ObjectTable objects, Ratings ratings, Import source) {
    private static final long MAX_U32 = 0xFFFF_FFFFL;
    private static final int MAX_U16 = 0xFFFF;
    private static final int RATING_NUMBERS = 11;

    private record Slot(int slot, RatingRules rules, long total, long count) {}

    /** Until the file is written, {@code object.file()} is its path at the source. */
    private record Found(
            StoredObject object, List<String> tags, List<Long> readers, List<Long> updaters, List<Slot> slots) {}

    /** What tells an imported object from another that has its id. */
    private record Identity(long id, long owner, Instant created) {}

    private record Given(Identity object, long pid, Ratings.Rater rater) {}

    void run() {
        SourceLayout layout = new SourceLayout(source);
        layout.objects()
                .ifPresent(query -> source.copy(SourceLayout.OBJECTS, query, this::readObject, this::writeObjects));
        layout.raters().ifPresent(query -> source.copy(SourceLayout.RATERS, query, this::readRater, this::writeRaters));
    }

    private Found readObject(Row row) {
        Instant created = time(row, "created_ms", Instant.EPOCH);
        String path = Objects.requireNonNullElse(row.get("path", String.class), "");
        int slot = (int) number(row, "slot", StoredObject.NO_SLOT, MAX_U16);
        int status = (int) number(row, "status", 0, StoredObject.REJECTED);
        long flags = number(row, "flags", 0, MAX_U32);
        var object = new StoredObject(
                row.getLong("data_id"),
                pid(row.getLong("owner")),
                number(row, "size", 0, FileStore.MAX_SIZE),
                Objects.requireNonNullElse(row.get("name", String.class), ""),
                (int) number(row, "data_type", 0, MAX_U16),
                Objects.requireNonNullElse(row.get("meta_binary", byte[].class), new byte[0]),
                access(row, "access"),
                access(row, "update_access"),
                created,
                time(row, "updated_ms", created),
                (int) number(row, "period", 0, MAX_U16),
                status == StoredObject.VISIBLE || status == StoredObject.REJECTED ? status : StoredObject.PENDING,
                number(row, "referred_count", 0, MAX_U32),
                number(row, "refer_data_id", 0, MAX_U32),
                path.isEmpty() ? flags | StoredObject.NO_FILE : flags & ~StoredObject.NO_FILE,
                created,
                slot == StoredObject.NO_SLOT ? time(row, "expires_ms", StoredObject.FOREVER) : StoredObject.FOREVER,
                Objects.requireNonNullElse(row.get("access_password", Long.class), 0L),
                Objects.requireNonNullElse(row.get("update_password", Long.class), 0L),
                Math.max(1, number(row, "version", 1, MAX_U32)),
                path,
                true,
                status != StoredObject.VISIBLE,
                slot);
        var found = new Found(
                object,
                texts(row, "tags").distinct().toList(),
                pids(row, "readers"),
                pids(row, "updaters"),
                texts(row, "ratings").map(ObjectImport::slot).toList());
        try {
            Limits.require(object.id() != 0, "no object has the id 0");
            Limits.requireName(object.name());
            Limits.requireMetaBinary(object.metaBinary());
            Limits.requireTags(found.tags);
            Limits.requireBatch(found.readers);
            Limits.requireBatch(found.updaters);
            found.slots.forEach(each -> Limits.requireRules(each.slot, Ratings.ALL_SLOTS, each.rules));
        } catch (NexException e) {
            throw new IllegalArgumentException(String.valueOf(e.getMessage()).replaceFirst("^\\S+ ", ""), e);
        }
        return found;
    }

    /** The files are copied before the lock is taken, so that players do not wait for that. */
    private int writeObjects(List<Found> batch) {
        Map<Found, String> keys = new LinkedHashMap<>();
        for (Found found : batch) {
            if (isNew(found.object)) {
                copyFile(found.object).ifPresent(key -> keys.put(found, key));
            }
        }
        if (source.isDryRun() || keys.isEmpty()) {
            return keys.size();
        }
        objects.lock();
        keys.keySet().removeIf(found -> !isNew(found.object));
        keys.forEach(this::insert);
        // The counter follows only the ids that the source counted up. Those that players chose lie far above them.
        long highest = keys.keySet().stream()
                .mapToLong(found -> found.object.id())
                .filter(id -> id < Integer.MAX_VALUE / 2)
                .max()
                .orElse(0);
        objects.update("UPDATE datastore_ids SET next_id = ? WHERE next_id <= ?", highest + 1, highest);
        return keys.size();
    }

    private boolean isNew(StoredObject object) {
        Optional<Identity> present = identity(object.id());
        if (present.isPresent() && !present.get().equals(new Identity(object.id(), object.owner(), object.created()))) {
            reject(object, "another object has its id here");
        }
        return present.isEmpty();
    }

    private Optional<String> copyFile(StoredObject object) {
        if (object.file().isEmpty()) {
            return Optional.of("");
        }
        try {
            byte[] contents = source.file(object.file(), (int) object.size());
            return Optional.of(source.isDryRun() ? "" : objects.files().write(contents));
        } catch (IllegalArgumentException e) {
            reject(object, String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    /** A slot that the player has filled here stays as it is. */
    private void insert(Found found, String key) {
        StoredObject object = found.object;
        boolean taken = objects.inSlot(object.owner(), object.slot()).isPresent();
        objects.insert(object, found.tags, found.readers, found.updaters);
        if (!key.isEmpty() || taken) {
            objects.set(object.id(), "file = ?, slot = ?", key, taken ? StoredObject.NO_SLOT : object.slot());
        }
        if (!key.isEmpty()) {
            objects.files().keep(key);
        }
        found.slots.forEach(each -> ratings.addSlot(object.id(), each.slot, each.rules, each.total, each.count));
    }

    private Given readRater(Row row) {
        long id = row.getLong("data_id");
        return new Given(
                new Identity(id, row.getLong("owner"), time(row, "created_ms", Instant.EPOCH)),
                row.getLong("pid"),
                new Ratings.Rater(
                        id,
                        row.getInt("slot"),
                        row.getInt("last_value"),
                        row.getLong("total"),
                        row.getLong("count"),
                        time(row, "locked_ms", Instant.EPOCH)));
    }

    private int writeRaters(List<Given> batch) {
        objects.lock();
        int added = 0;
        for (Given given : batch) {
            Ratings.Rater rater = given.rater;
            if (identity(rater.dataId()).equals(Optional.of(given.object))
                    && ratings.find(rater.dataId(), rater.slot()).isPresent()) {
                added += ratings.addRater(given.pid, rater);
            } else if (source.isDryRun()) {
                added++;
            } else {
                source.reject(
                        "data_id=" + Long.toUnsignedString(rater.dataId()) + " pid=" + Long.toUnsignedString(given.pid),
                        "its object or rating slot was not taken");
            }
        }
        return added;
    }

    private Optional<Identity> identity(long id) {
        return objects.query("SELECT id, owner, created FROM datastore_objects WHERE id = ?", id)
                .first(Identity.class);
    }

    private void reject(StoredObject object, String reason) {
        source.reject("data_id=" + Long.toUnsignedString(object.id()), reason);
    }

    private static Slot slot(String text) {
        long[] n = Stream.of(text.split(" ", -1)).mapToLong(Long::parseLong).toArray();
        if (n.length != RATING_NUMBERS || n[10] < 0 || n[10] > MAX_U32) {
            throw new IllegalArgumentException("one of its rating slots has a NULL, or a count that does not fit");
        }
        return new Slot(
                (int) n[0],
                new RatingRules(
                        (int) n[1], (int) n[2], (int) n[3], n[4], (int) n[5], (int) n[6], (byte) n[7], (short) n[8]),
                n[9],
                n[10]);
    }

    /** A pid that does not fit the game's would fail every page that it is on. */
    private long pid(long pid) {
        if (objects.context().game().encoding().pidSize() == Integer.BYTES && pid >>> Integer.SIZE != 0) {
            throw new IllegalArgumentException("a pid has more than this game's 32 bits");
        }
        return pid;
    }

    private List<Long> pids(Row row, String column) {
        return texts(row, column).map(text -> pid(Long.parseUnsignedLong(text))).toList();
    }

    private static Stream<String> texts(Row row, String column) {
        return Stream.ofNullable(row.get(column, String[].class))
                .flatMap(Stream::of)
                .filter(Objects::nonNull);
    }

    private static Access access(Row row, String column) {
        return Access.values()[(int) number(row, column, Access.PRIVATE.ordinal(), Access.values().length - 1)];
    }

    private static Instant time(Row row, String column, Instant ifNull) {
        Long millis = row.get(column, Long.class);
        return millis == null
                ? ifNull
                : Instant.ofEpochMilli(Math.max(0, Math.min(millis, StoredObject.FOREVER.toEpochMilli())));
    }

    private static long number(Row row, String column, long ifNull, long max) {
        long value = Objects.requireNonNullElse(row.get(column, Long.class), ifNull);
        if (value < 0 || value > max) {
            throw new IllegalArgumentException(column + " is not from 0 to " + max);
        }
        return value;
    }
}
