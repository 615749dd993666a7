package org.nexq.plugins.datastore;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Players' notifications, and the small file for each that a console polls to learn of new ones. */
record Mailboxes(ObjectTable objects, Permissions permissions) {
    private static final Duration VALIDITY = Duration.ofDays(7);
    private static final Duration TIME_PER_RUN = Duration.ofSeconds(2);
    private static final int FILES_PER_RUN = 1000;
    private static final String LATEST = "SELECT coalesce(max(id), 0) FROM datastore_notifications WHERE pid = ";

    private record Mailbox(long pid, String file, long latest) {}

    /** Tells an object's readers of it, if it has this flag. A player has one notification for an object, the newest. */
    void announce(StoredObject object, int flag) {
        List<Long> readers = object.has(flag) && object.status() == StoredObject.VISIBLE ? readers(object) : List.of();
        if (!readers.isEmpty()) {
            objects.update("DELETE FROM datastore_notifications WHERE data_id = ?", object.id());
            objects.context()
                    .sql()
                    .batch(
                            "INSERT INTO datastore_notifications (pid, data_id) VALUES (?, ?)",
                            readers.stream()
                                    .map(pid -> List.of(pid, object.id()))
                                    .toList());
            objects.update(
                    "UPDATE datastore_mailboxes SET latest = (" + LATEST + "datastore_mailboxes.pid) WHERE pid IN (?)",
                    readers);
        }
    }

    /** It leaves out the objects whose ids the reply cannot hold. */
    NotificationPage after(long pid, NotificationsParam param, long minDataId, long maxDataId) {
        int limit = Math.min(param.limit(), Limits.BATCH);
        List<NotificationPage.Notification> found = objects.query(
                        "SELECT id, data_id FROM datastore_notifications WHERE pid = ? AND id > ? AND data_id + 0 BETWEEN ? AND ? ORDER BY id LIMIT ?",
                        pid,
                        param.lastNotificationId(),
                        minDataId,
                        maxDataId,
                        limit + 1)
                .list(NotificationPage.Notification.class);
        return new NotificationPage(found.subList(0, Math.min(limit, found.size())), found.size() > limit);
    }

    NotificationUrl url(long pid) {
        String url = objects.settings()
                .forGame(objects.files().downloadUrl(fileOf(pid).orElseGet(() -> open(pid)), VALIDITY));
        int query = url.indexOf('?');
        int key = url.lastIndexOf('/', query) + 1;
        return new NotificationUrl(
                url.substring(0, key),
                url.substring(key, query),
                url.substring(query),
                objects.files().rootCertificate());
    }

    void writeFiles() {
        long endNs = System.nanoTime() + TIME_PER_RUN.toNanos();
        List<Mailbox> behind = objects.query(
                        "SELECT pid, file, latest FROM datastore_mailboxes WHERE latest > written ORDER BY latest LIMIT "
                                + FILES_PER_RUN)
                .list(Mailbox.class);
        List<List<Object>> written = new ArrayList<>();
        for (int i = 0; i < behind.size() && System.nanoTime() - endNs < 0; i++) {
            Mailbox mailbox = behind.get(i);
            objects.files().overwrite(mailbox.file, contents(mailbox.pid, mailbox.latest));
            written.add(List.of(mailbox.latest, mailbox.pid));
        }
        if (!written.isEmpty()) {
            objects.lock();
            objects.context().sql().batch("UPDATE datastore_mailboxes SET written = ? WHERE pid = ?", written);
        }
    }

    void close(long pid) {
        fileOf(pid).ifPresent(objects::deleteFile);
        objects.update("DELETE FROM datastore_mailboxes WHERE pid = ?", pid);
        objects.update("DELETE FROM datastore_notifications WHERE pid = ?", pid);
    }

    private Optional<String> fileOf(long pid) {
        return objects.query("SELECT file FROM datastore_mailboxes WHERE pid = ?", pid)
                .first(String.class);
    }

    private String open(long pid) {
        long written = latest(pid);
        String file = objects.files().write(contents(pid, written));
        objects.lock();
        if (objects.update(
                        "INSERT INTO datastore_mailboxes VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
                        pid,
                        file,
                        latest(pid),
                        written)
                > 0) {
            objects.files().keep(file);
        }
        return fileOf(pid).orElseThrow();
    }

    private long latest(long pid) {
        return objects.query(LATEST + "?", pid).one(long.class);
    }

    private byte[] contents(long pid, long latest) {
        return (latest + "," + Long.toUnsignedString(pid) + "," + objects.now().getEpochSecond())
                .getBytes(StandardCharsets.US_ASCII);
    }

    private List<Long> readers(StoredObject object) {
        Access access = object.access();
        Set<Long> friends = access.needsFriendship() ? permissions.friendsOf(object.owner()) : Set.of();
        Collection<Long> named = access.needsListing()
                ? objects.describe(object, MetaInfo.RECIPIENTS).permission().recipients()
                : friends;
        return named.stream()
                .filter(pid -> pid != object.owner() && (!access.needsFriendship() || friends.contains(pid)))
                .toList();
    }
}
