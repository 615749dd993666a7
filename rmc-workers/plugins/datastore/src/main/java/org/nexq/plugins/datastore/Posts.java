package org.nexq.plugins.datastore;

import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;

/** Makes objects. The caller holds the lock. */
record Posts(ObjectTable objects, Quota quota, Ratings ratings, Slots slots, Mailboxes mailboxes) {
    private static final SecureRandom RANDOM = new SecureRandom();

    /** Makes an object that waits for its file. */
    StoredObject begin(long pid, PostParam post) {
        return create(pid, OptionalLong.empty(), post, post.flags());
    }

    /** Makes a whole object that has no file, under the next id or a chosen one. */
    long postMetaBinary(long pid, OptionalLong chosenId, PostParam post) {
        StoredObject object = create(pid, chosenId, post, post.flags() | StoredObject.NO_FILE);
        publish(object, "", post.persistence(), Long.MAX_VALUE);
        return object.id();
    }

    /** Returns the object that a post would delete if it completed now. */
    Optional<StoredObject> replacedBy(long owner, PersistenceInitParam persistence) {
        return objects.inSlot(owner, persistence.slot()).filter(last -> persistence.deleteLastObject());
    }

    /** @param newerFrom see {@link Slots#put} */
    void publish(StoredObject object, String file, PersistenceInitParam persistence, long newerFrom) {
        objects.set(object.id(), "complete = TRUE, file = ?", file);
        if (persistence.slot() != StoredObject.NO_SLOT) {
            slots.put(object.owner(), persistence.slot(), object.id(), persistence.deleteLastObject(), newerFrom);
        }
        mailboxes.announce(object, StoredObject.NOTIFY_POST);
    }

    private StoredObject create(long pid, OptionalLong chosenId, PostParam post, long flags) {
        requireValid(post);
        chosenId.ifPresent(this::requireFree);
        long size = (flags & StoredObject.NO_FILE) == 0 ? post.size() : 0;
        // A player whose quota is full can still replace a save.
        Optional<StoredObject> replaced = replacedBy(pid, post.persistence())
                .filter(last -> !objects.query(
                                "SELECT 1 FROM datastore_uploads WHERE uploader = ? AND slot = ? AND NOT done",
                                pid,
                                last.slot())
                        .exists());
        quota.requireRoom(
                pid,
                replaced.isPresent() ? 0 : 1,
                size - replaced.map(StoredObject::size).orElse(0L));
        Instant now = objects.now();
        boolean pending = objects.settings().reviews(flags);
        var object = new StoredObject(
                chosenId.orElseGet(this::nextId),
                pid,
                size,
                post.name(),
                post.dataType(),
                post.metaBinary(),
                post.permission().access(),
                post.updatePermission().access(),
                now,
                now,
                post.period(),
                pending ? StoredObject.PENDING : StoredObject.VISIBLE,
                0,
                post.referDataId(),
                flags,
                now,
                now.plus(Duration.ofDays(post.period())),
                RANDOM.nextLong(),
                RANDOM.nextLong(),
                1,
                "",
                false,
                pending,
                StoredObject.NO_SLOT);
        objects.insert(
                object,
                post.tags(),
                post.permission().recipients(),
                post.updatePermission().recipients());
        post.ratingSlots().forEach(slot -> ratings.addSlot(object.id(), slot.slot(), slot.rules()));
        return object;
    }

    private void requireValid(PostParam post) {
        Limits.requireName(post.name());
        Limits.requireDataType(post.dataType());
        Limits.requireMetaBinary(post.metaBinary());
        Limits.requireBatch(post.permission().recipients());
        Limits.requireBatch(post.updatePermission().recipients());
        Limits.requirePeriod(post.period());
        Limits.requireTags(post.tags());
        post.ratingSlots().forEach(slot -> Limits.requireRules(slot.slot(), Ratings.PLAYERS_SLOTS, slot.rules()));
        Limits.require(
                post.ratingSlots().stream().map(RatingSlot::slot).distinct().count()
                        == post.ratingSlots().size(),
                "a rating slot comes twice");
        if (post.persistence().slot() != StoredObject.NO_SLOT) {
            slots.requireValid(post.persistence().slot());
        }
    }

    /** A player may not choose an id that has been issued, or they could take the place of another's deleted object. */
    private void requireFree(long id) {
        Refusal.NOT_ALLOWED.unless(!objects.isTaken(id), "an object has this id");
        Limits.require(
                id > 0 && (id < StoredObject.FIRST_OPERATORS_ID || id >= counter()),
                "the id is 0, over 63 bits, the operator's, or has been issued");
    }

    private long nextId() {
        long id = counter();
        while (objects.isTaken(id)) {
            id++;
        }
        objects.update("UPDATE datastore_ids SET next_id = ?", id + 1);
        return id;
    }

    private long counter() {
        return objects.query("SELECT next_id FROM datastore_ids").one(long.class);
    }
}
