package org.nexq.plugins.datastore;

import java.util.List;
import org.nexq.api.PlayerData;
import org.nexq.model.U64;

/** A player's objects, the ratings that they gave, and the objects that name them. */
record PlayerObjects(ObjectTable objects, Ratings ratings, Uploads uploads, Mailboxes mailboxes) implements PlayerData {
    record Given(@U64 long id, int slot, int lastValue, long total, long count) {}

    record Export(
            List<ObjectReport> objects,
            List<Given> ratingsGiven,
            List<@U64 Long> recipientOf,
            List<@U64 Long> notifiedOf) {}

    @Override
    public Export export(long pid) {
        return new Export(
                objects.query(StoredObject.SELECT + "owner = ? ORDER BY id", pid).list(StoredObject.class).stream()
                        .map(object -> ObjectReport.of(objects, object))
                        .toList(),
                objects.query(
                                "SELECT data_id, slot, last_value, total, rating_count FROM datastore_raters WHERE pid = ? ORDER BY data_id, slot",
                                pid)
                        .list(Given.class),
                objects.query("SELECT DISTINCT data_id FROM datastore_recipients WHERE pid = ? ORDER BY data_id", pid)
                        .list(Long.class),
                objects.query("SELECT data_id FROM datastore_notifications WHERE pid = ? ORDER BY id", pid)
                        .list(Long.class));
    }

    @Override
    public boolean erase(long pid) {
        objects.lock();
        List<StoredObject> own = objects.query(StoredObject.SELECT + "owner = ? LIMIT " + Limits.BATCH, pid)
                .list(StoredObject.class);
        own.forEach(objects::remove);
        List<Uploads.Upload> underWay = uploads.of(pid);
        underWay.forEach(uploads::abandon);
        List<Ratings.Rater> given = objects.query(Ratings.Rater.SELECT + " WHERE pid = ? LIMIT " + Limits.BATCH, pid)
                .list(Ratings.Rater.class);
        given.forEach(rater -> ratings.withdraw(pid, rater));
        objects.update("DELETE FROM datastore_recipients WHERE pid = ?", pid);
        mailboxes.close(pid);
        return !(own.isEmpty() && underWay.isEmpty() && given.isEmpty());
    }
}
