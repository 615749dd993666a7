package org.nexq.plugins.datastore;

import java.time.Duration;
import java.util.List;
import org.nexq.api.Friends;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;
import org.nexq.api.store.FileStore;

/** Keeps players' objects, with their files in the game's {@link FileStore}. Its friend permissions need the {@link Friends} hook. */
public final class DataStorePlugin implements Plugin {
    static final int PROTOCOL = 115;

    @Override
    public String name() {
        return "datastore";
    }

    @Override
    public void setup(Setup setup) {
        DataStoreSettings settings = setup.settings(DataStoreSettings.DEFAULTS);
        ObjectTable objects = new ObjectTable(setup.context(), setup.files(), settings);
        Permissions permissions = new Permissions(objects);
        Quota quota = new Quota(setup, objects);
        Mailboxes mailboxes = new Mailboxes(objects, permissions);
        Ratings ratings = new Ratings(objects);
        Slots slots = new Slots(objects);
        Posts posts = new Posts(objects, quota, ratings, slots, mailboxes);
        Uploads uploads = new Uploads(objects, quota, posts, mailboxes);
        Downloads downloads = new Downloads(objects, permissions, uploads);
        Search search = new Search(objects, permissions);
        MetaChanges changes = new MetaChanges(objects, permissions, mailboxes);
        var posting = new PostMethods(objects, permissions, quota, posts, uploads);
        var reading = new ReadMethods(objects, permissions, uploads, downloads, search);
        var changing = new ChangeMethods(objects, permissions, quota, changes, slots);
        var notifying = new NotificationMethods(mailboxes);

        setup.migrations(DataStoreSchema.FIRST);
        List.of(posting, reading, changing, notifying).forEach(setup::serve);
        setup.serve(new RatingMethods(objects, permissions, quota, ratings, posts));
        setup.serve(new V1Methods(posting, reading, changing, mailboxes));
        setup.provide(DataStore.class, new StockDataStore(objects, permissions, search, downloads, ratings));
        setup.every(Duration.ofSeconds(5), "notifications", mailboxes::writeFiles);
        setup.every(Duration.ofSeconds(10), "uploads", uploads::settleDue);
        setup.every(Duration.ofSeconds(30), "expiry", objects::removeExpired);
        setup.commands(new DataStoreCommands(objects, mailboxes));
        setup.playerData(new PlayerObjects(objects, ratings, uploads, mailboxes));
        setup.onImport(source -> new ObjectImport(objects, ratings, source).run());
    }
}
