package org.nexq.plugins.ranking2;

import java.time.Duration;
import org.nexq.api.Context;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;
import org.nexq.api.store.Migration;

/** Keeps leaderboards that start anew each season. Its friends mode needs the {@link Friends} hook. */
public final class Ranking2Plugin implements Plugin {
    static final int PROTOCOL = 122;

    @Override
    public String name() {
        return "ranking2";
    }

    @Override
    public void setup(Setup setup) {
        Ranking2Settings settings = setup.settings(Ranking2Settings.DEFAULTS);
        Context context = setup.context();
        Seasons seasons = new Seasons(context, settings);
        setup.migrations(Migration.of(1, """
        CREATE TABLE ranking2_seasons (
            board ${id}, category BIGINT NOT NULL, season INTEGER NOT NULL, ascending BOOLEAN NOT NULL,
            schedule TEXT NOT NULL, current_at BIGINT NOT NULL, UNIQUE (category, season));
        CREATE TABLE ranking2_scores (
            id ${id}, board BIGINT NOT NULL, pid BIGINT NOT NULL, unique_id BIGINT NOT NULL, score BIGINT NOT NULL,
            misc BIGINT NOT NULL, updated BIGINT NOT NULL, UNIQUE (pid, board, unique_id));
        CREATE TABLE ranking2_common_data (
            pid BIGINT NOT NULL, unique_id BIGINT NOT NULL, name TEXT NOT NULL, mii BYTEA NOT NULL, data BYTEA NOT NULL,
            PRIMARY KEY (pid, unique_id));
        """), Season.BOARDS.migration(2));
        setup.onStart(seasons::applyConfig);
        setup.every(Duration.ofSeconds(30), "old-seasons", seasons::deleteOld);
        setup.serve(new Uploads(context, settings, seasons));
        setup.serve(new Rankings(context, settings, seasons));
        setup.serve(new Charts(context, settings, seasons));
        Moderation moderation = new Moderation(context, seasons);
        setup.commands(moderation);
        setup.playerData(moderation);
    }
}
