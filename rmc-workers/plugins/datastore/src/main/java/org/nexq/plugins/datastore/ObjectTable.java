package org.nexq.plugins.datastore;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.nexq.api.Context;
import org.nexq.api.store.FileStore;
import org.nexq.api.store.Query;
import org.nexq.model.DateTime;

/** The objects, with their tags and recipients. Whatever changes them takes {@link #lock} before it reads. */
record ObjectTable(Context context, FileStore files, DataStoreSettings settings) {
    private static final int EXPIRIES_PER_RUN = 200;

    /** Which of an object's two permissions a recipient is in. */
    enum Right {
        READ,
        UPDATE
    }

    private record Tag(long dataId, String tag) {}

    private record Recipient(long dataId, Right right, long pid) {}

    private record Rating(long dataId, SlotRating rating) {}

    void lock() {
        context.sql().lock("datastore");
    }

    Query query(String sql, Object... arguments) {
        return context.sql().readOnly().query(sql, arguments);
    }

    int update(String sql, Object... arguments) {
        return context.sql().update(sql, arguments);
    }

    Instant now() {
        return context.clock().instant();
    }

    /** An object that expires at or before this is gone. */
    Instant expiredAt() {
        return settings.expire() ? now() : Instant.EPOCH;
    }

    Optional<StoredObject> find(long id) {
        return query(StoredObject.SELECT + "id = ? AND expires > ?", id, expiredAt())
                .first(StoredObject.class);
    }

    StoredObject get(long id) {
        return find(id).orElseThrow(() -> Refusal.NOT_FOUND.because("no object has this id"));
    }

    /** Whether a row has this id, even an expired one. */
    boolean isTaken(long id) {
        return query("SELECT 1 FROM datastore_objects WHERE id = ?", id).exists();
    }

    Optional<StoredObject> inSlot(long owner, int slot) {
        return slot == StoredObject.NO_SLOT
                ? Optional.empty()
                : query(StoredObject.SELECT + "owner = ? AND slot = ?", owner, slot)
                        .first(StoredObject.class);
    }

    /** The id that a request names, by itself or by a slot. */
    long resolve(long id, PersistenceTarget target) {
        if (id != 0) {
            return id;
        }
        return inSlot(target.ownerId(), target.slot())
                .orElseThrow(() -> Refusal.NOT_FOUND.because("the slot is empty"))
                .id();
    }

    void insert(StoredObject object, List<String> tags, List<Long> readers, List<Long> updaters) {
        update("INSERT INTO datastore_objects VALUES (?)", object.values());
        addTags(object.id(), tags);
        addRecipients(object.id(), Right.READ, readers);
        addRecipients(object.id(), Right.UPDATE, updaters);
    }

    /** {@code assignments} is the SQL after SET. */
    void set(long id, String assignments, Object... values) {
        update(
                "UPDATE datastore_objects SET " + assignments + " WHERE id = ?",
                Stream.concat(Stream.of(values), Stream.of(id)).toArray());
    }

    void setTags(long id, List<String> tags) {
        update("DELETE FROM datastore_tags WHERE data_id = ?", id);
        addTags(id, tags);
    }

    void setPermission(long id, Right right, Permission permission) {
        set(id, right == Right.READ ? "access = ?" : "update_access = ?", permission.access());
        update("DELETE FROM datastore_recipients WHERE data_id = ? AND kind = ?", id, right);
        addRecipients(id, right, permission.recipients());
    }

    /** What was approved must be approved again once its contents have changed. */
    void reviewAgain(StoredObject object) {
        if (settings.reviews(object.flags()) && !(object.held() && object.status() == StoredObject.REJECTED)) {
            set(object.id(), "status = ?, held = TRUE", StoredObject.PENDING);
        }
    }

    void remove(StoredObject object) {
        List<String> keys =
                new ArrayList<>(query("SELECT file FROM datastore_uploads WHERE data_id = ? AND NOT done", object.id())
                        .list(String.class));
        keys.add(object.file());
        keys.forEach(this::deleteFile);
        update("DELETE FROM datastore_objects WHERE id = ?", object.id());
    }

    void deleteFile(String keyIfAny) {
        if (!keyIfAny.isEmpty()) {
            files.delete(keyIfAny);
        }
    }

    void removeExpired() {
        Supplier<Query> expired = () ->
                query(StoredObject.SELECT + "expires <= ? ORDER BY expires LIMIT " + EXPIRIES_PER_RUN, expiredAt());
        if (expired.get().exists()) {
            lock();
            expired.get().list(StoredObject.class).forEach(this::remove);
        }
    }

    MetaInfo describe(StoredObject object, int options) {
        return describe(List.of(object), options).get(0);
    }

    List<MetaInfo> describe(List<StoredObject> objects, int options) {
        List<Long> ids = objects.stream().map(StoredObject::id).toList();
        Map<Long, List<Tag>> tags = parts(
                ids,
                options & MetaInfo.TAGS,
                Tag.class,
                Tag::dataId,
                "SELECT data_id, tag FROM datastore_tags WHERE data_id IN (?) ORDER BY place");
        Map<Long, List<Recipient>> recipients = parts(
                ids,
                options & MetaInfo.RECIPIENTS,
                Recipient.class,
                Recipient::dataId,
                "SELECT data_id, kind, pid FROM datastore_recipients WHERE data_id IN (?) ORDER BY place");
        // "slot + 0" keeps the database from choosing an index by slot, all of which it would read.
        Map<Long, List<Rating>> ratings = parts(
                ids,
                options & MetaInfo.RATINGS,
                Rating.class,
                Rating::dataId,
                "SELECT data_id, slot, total, rating_count, initial_value FROM datastore_ratings WHERE data_id IN (?) AND slot + 0 < "
                        + Ratings.PLAYERS_SLOTS + " ORDER BY data_id, slot");
        return objects.stream()
                .map(each -> new MetaInfo(
                        each.id(),
                        each.owner(),
                        each.size(),
                        each.name(),
                        each.dataType(),
                        (options & MetaInfo.META_BINARY) == 0 ? new byte[0] : each.metaBinary(),
                        permission(each.access(), Right.READ, recipients.getOrDefault(each.id(), List.of())),
                        permission(each.updateAccess(), Right.UPDATE, recipients.getOrDefault(each.id(), List.of())),
                        DateTime.of(each.created()),
                        DateTime.of(each.updated()),
                        each.period(),
                        each.status(),
                        each.referredCount(),
                        each.referDataId(),
                        each.flags(),
                        DateTime.of(each.referred()),
                        settings.expire() ? DateTime.of(each.expires()) : DateTime.FOREVER,
                        tags.getOrDefault(each.id(), List.of()).stream()
                                .map(Tag::tag)
                                .toList(),
                        ratings.getOrDefault(each.id(), List.of()).stream()
                                .map(Rating::rating)
                                .toList()))
                .toList();
    }

    private <T> Map<Long, List<T>> parts(
            List<Long> ids, int option, Class<T> type, Function<T, Long> dataId, String sql) {
        return option == 0 || ids.isEmpty()
                ? Map.of()
                : query(sql, ids).list(type).stream().collect(Collectors.groupingBy(dataId));
    }

    private static Permission permission(Access access, Right right, List<Recipient> recipients) {
        return new Permission(
                access,
                recipients.stream()
                        .filter(each -> each.right == right)
                        .map(Recipient::pid)
                        .toList());
    }

    private void addTags(long id, List<String> tags) {
        addInOrder("INSERT INTO datastore_tags VALUES (?, ?, ?)", tags, (tag, place) -> List.of(id, tag, place));
    }

    private void addRecipients(long id, Right right, List<Long> pids) {
        addInOrder(
                "INSERT INTO datastore_recipients VALUES (?, ?, ?, ?)",
                pids,
                (pid, place) -> List.of(id, right, pid, place));
    }

    private <T> void addInOrder(String insert, List<T> items, BiFunction<T, Integer, List<Object>> row) {
        List<T> distinct = items.stream().distinct().toList();
        if (!distinct.isEmpty()) {
            context.sql()
                    .batch(
                            insert,
                            IntStream.range(0, distinct.size())
                                    .mapToObj(i -> row.apply(distinct.get(i), i))
                                    .toList());
        }
    }
}
