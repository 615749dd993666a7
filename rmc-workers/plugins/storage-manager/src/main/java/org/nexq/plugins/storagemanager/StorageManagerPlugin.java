package org.nexq.plugins.storagemanager;

import org.nexq.api.Plugin;
import org.nexq.api.Setup;
import org.nexq.api.UniqueIds;

/** Hands out the unique ids of games before NEX 3, in place of {@code utility}. It supplies the {@link UniqueIds} hook. */
public final class StorageManagerPlugin implements Plugin {
    /** @param maxCards how many cards a player may have ids on */
    record Settings(int maxCards) {
        Settings {
            if (maxCards < 0) {
                throw new IllegalArgumentException("max-cards must not be negative");
            }
        }
    }

    @Override
    public String name() {
        return "storage-manager";
    }

    @Override
    public void setup(Setup setup) {
        StorageManager service = new StorageManager(
                setup.context(), setup.settings(new Settings(200)).maxCards());
        setup.migrations(StorageManager.SCHEMA);
        setup.serve(service);
        setup.provide(UniqueIds.class, service::ownersOf);
        setup.playerData(service);
    }
}
