package org.nexq.plugins.datastore;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.nexq.api.store.FileStore;
import org.nexq.model.NexException;

/**
 * The files that are on their way: an object's first, or its next. Until one is completed, the object keeps what it has.
 * Without the flag that asks for completion, a game may never report back, so such an upload completes once it has arrived.
 */
record Uploads(ObjectTable objects, Quota quota, Posts posts, Mailboxes mailboxes) {
    static final long FIRST_VERSION = 1;

    private static final String SELECT =
            "SELECT data_id, uploader, version, file, size, slot, delete_last, started, done FROM datastore_uploads WHERE ";
    private static final Duration FIRST_LOOK = Duration.ofSeconds(5);
    private static final Duration TIME_PER_RUN = Duration.ofSeconds(3);
    private static final int UPLOADS_PER_RUN = 1000;
    private static final int UPLOADS_PER_OWNER = 16;

    /**
     * @param file the upload's name, or empty if the object takes no file
     * @param done whether it has completed by itself. The row stays, so that its uploader's report still succeeds.
     */
    record Upload(
            long dataId,
            long uploader,
            long version,
            String file,
            int size,
            PersistenceInitParam persistence,
            Instant started,
            boolean done) {
        Instant deadline() {
            return started.plus(FileStore.TIME_TO_KEEP);
        }
    }

    /** The caller holds the lock. */
    UpdateInfo begin(StoredObject object, long uploader, long version, int size, PersistenceInitParam persistence) {
        FileStore.Upload form = object.has(StoredObject.NO_FILE)
                ? new FileStore.Upload("", "", Map.of())
                : objects.files().prepareUpload(size);
        Instant now = objects.now();
        Instant due = now.plus(object.has(StoredObject.NEEDS_COMPLETION) ? FileStore.TIME_TO_KEEP : FIRST_LOOK);
        objects.update(
                "INSERT INTO datastore_uploads VALUES (?, FALSE)",
                List.of(
                        object.id(),
                        uploader,
                        version,
                        form.name(),
                        size,
                        persistence.slot(),
                        persistence.deleteLastObject(),
                        now,
                        due));
        List<KeyValue> fields = form.form().entrySet().stream()
                .map(field -> new KeyValue(field.getKey(), field.getValue()))
                .toList();
        return new UpdateInfo(
                version,
                objects.settings().forGame(form.url()),
                List.of(),
                fields,
                objects.files().rootCertificate());
    }

    long nextVersion(StoredObject object) {
        long pending = objects.query("SELECT max(version) FROM datastore_uploads WHERE data_id = ?", object.id())
                .first(Long.class)
                .orElse(0L);
        return Math.max(object.version(), pending) + 1;
    }

    Optional<Upload> find(long dataId, long uploader) {
        return objects.query(SELECT + "data_id = ? AND uploader = ?", dataId, uploader)
                .first(Upload.class);
    }

    List<Upload> of(long uploader) {
        return objects.query(SELECT + "uploader = ? LIMIT " + Limits.BATCH, uploader)
                .list(Upload.class);
    }

    /** The key of the file, if that has arrived. It comes before the lock, since it may be slow. */
    Optional<String> receive(Upload upload) {
        return upload.done || upload.file.isEmpty()
                ? Optional.of("")
                : objects.files().receive(upload.file, upload.size);
    }

    /** Makes a received file the object's. The caller holds the lock, and has read the upload under it. */
    void finish(Upload upload, String key) {
        if (upload.done) {
            return;
        }
        StoredObject object = objects.get(upload.dataId);
        Refusal.NOT_ALLOWED.unless(
                upload.version == FIRST_VERSION || upload.version > object.version(),
                "a later version has been completed");
        if (upload.version == FIRST_VERSION) {
            quota.requireRoomToComplete(object, posts.replacedBy(object.owner(), upload.persistence));
        }
        if (!key.isEmpty()) {
            objects.files().keep(key);
        }
        objects.update(
                "UPDATE datastore_uploads SET done = TRUE, due = ? WHERE data_id = ? AND uploader = ?",
                upload.deadline(),
                upload.dataId,
                upload.uploader);
        if (upload.version == FIRST_VERSION) {
            posts.publish(object, key, upload.persistence, object.id());
            return;
        }
        objects.deleteFile(object.file());
        Instant now = objects.now();
        objects.set(
                object.id(),
                "file = ?, size = ?, version = ?, updated = ?, expires = ?",
                key,
                upload.size,
                upload.version,
                now,
                object.renewed(now, object.period()));
        objects.reviewAgain(object);
        mailboxes.announce(objects.get(object.id()), StoredObject.NOTIFY_UPDATE);
    }

    /** Gives up what has not completed: a new object goes, and an old one stays as it was. */
    void abandon(Upload upload) {
        if (!upload.done) {
            objects.deleteFile(upload.file);
            objects.update("DELETE FROM datastore_objects WHERE id = ? AND NOT complete", upload.dataId);
        }
        forget(upload);
    }

    void forget(Upload upload) {
        objects.update(
                "DELETE FROM datastore_uploads WHERE data_id = ? AND uploader = ?", upload.dataId, upload.uploader);
    }

    /** Completes the uploads that have arrived and need no report, of these objects or by these slot owners. Call it before a read. */
    void completeArrived(List<Long> dataIds, List<Long> slotOwners) {
        List<Upload> newest = new ArrayList<>(objects.query(
                        SELECT
                                + "(data_id IN (?) OR uploader IN (?)) AND NOT done ORDER BY started DESC, data_id DESC LIMIT ?",
                        dataIds,
                        slotOwners,
                        dataIds.size() + UPLOADS_PER_OWNER)
                .list(Upload.class));
        Collections.reverse(newest);
        settle(newest, false);
    }

    void completeArrived(long dataId, PersistenceTarget target) {
        completeArrived(List.of(dataId), dataId == 0 ? List.of(target.ownerId()) : List.of());
    }

    void settleDue() {
        List<Upload> due = objects.query(SELECT + "due <= ? ORDER BY due LIMIT " + UPLOADS_PER_RUN, objects.now())
                .list(Upload.class);
        if (!due.isEmpty()) {
            settle(due, true);
        }
    }

    private void settle(List<Upload> uploads, boolean postpones) {
        long endNs = System.nanoTime() + TIME_PER_RUN.toNanos();
        Map<Upload, Optional<String>> keys = new LinkedHashMap<>();
        for (int i = 0; i < uploads.size() && System.nanoTime() - endNs < 0; i++) {
            Upload upload = uploads.get(i);
            keys.put(upload, completesByItself(upload) ? receive(upload) : Optional.empty());
        }
        if (!postpones && keys.values().stream().allMatch(Optional::isEmpty)) {
            return;
        }
        objects.lock();
        keys.forEach((upload, key) -> {
            if (!find(upload.dataId, upload.uploader).equals(Optional.of(upload))) {
                return;
            }
            if (!objects.now().isBefore(upload.deadline()) || (key.isPresent() && !tryFinish(upload, key.get()))) {
                abandon(upload);
            } else if (key.isEmpty() && postpones) {
                postpone(upload);
            }
        });
    }

    private boolean completesByItself(Upload upload) {
        return !upload.done
                && objects.now().isBefore(upload.deadline())
                && objects.find(upload.dataId)
                        .filter(object -> !object.has(StoredObject.NEEDS_COMPLETION))
                        .filter(object -> !object.complete() || upload.version > object.version())
                        .isPresent();
    }

    private boolean tryFinish(Upload upload, String key) {
        try {
            objects.context().atomically(() -> finish(upload, key));
            return true;
        } catch (NexException e) {
            return false;
        }
    }

    /** Each wait is as long as all before it. */
    private void postpone(Upload upload) {
        Instant now = objects.now();
        Instant next = Collections.min(List.of(now.plus(Duration.between(upload.started, now)), upload.deadline()));
        objects.update(
                "UPDATE datastore_uploads SET due = ? WHERE data_id = ? AND uploader = ?",
                next,
                upload.dataId,
                upload.uploader);
    }
}
