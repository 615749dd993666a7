package org.nexq.plugins.rating;

import org.nexq.api.Plugin;
import org.nexq.api.Setup;
import org.nexq.api.store.Migration;

/** Lets a game begin and end rated battles. No source says how a report becomes a rating, so none is worked out. */
public final class RatingPlugin implements Plugin {
    @Override
    public String name() {
        return "rating";
    }

    @Override
    public void setup(Setup setup) {
        Rating service = new Rating(setup.context());
        setup.migrations(Migration.of(1, """
        CREATE TABLE rating_common_data (
            pid BIGINT NOT NULL, unique_id BIGINT NOT NULL, data BYTEA NOT NULL, PRIMARY KEY (pid, unique_id));
        """));
        setup.serve(service);
        setup.playerData(service);
    }
}
