package org.nexq.plugins.rankinglegacy;

import org.nexq.api.Context;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;
import org.nexq.api.store.Migration;

/** Keeps the leaderboards of games before NEX 3, in place of {@code ranking}. Its friends modes need the {@link Friends} hook. */
public final class RankingLegacyPlugin implements Plugin {
    static final int PROTOCOL = 112;

    /** @param maxScores how many a player may have, over all categories and unique ids */
    record Settings(int maxScores) {
        Settings {
            if (maxScores < 1) {
                throw new IllegalArgumentException("max-scores must be at least 1");
            }
        }
    }

    @Override
    public String name() {
        return "ranking-legacy";
    }

    @Override
    public void setup(Setup setup) {
        Context context = setup.context();
        Uploads uploads =
                new Uploads(context, setup.settings(new Settings(1000)).maxScores());
        Rankings rankings = new Rankings(context);
        setup.migrations(Migration.of(1, """
        CREATE TABLE ranking_legacy_scores (
            id ${id}, pid BIGINT NOT NULL, unique_id BIGINT NOT NULL, category BIGINT NOT NULL, first_value BIGINT NOT NULL,
            second_value BIGINT NOT NULL, group_value INTEGER NOT NULL, param BIGINT NOT NULL, UNIQUE (pid, category, unique_id));
        CREATE TABLE ranking_legacy_common_data (
            pid BIGINT NOT NULL, unique_id BIGINT NOT NULL, data BYTEA NOT NULL, PRIMARY KEY (pid, unique_id));
        """), Score.BOARDS.migration(2));
        if (context.game().nexVersion(PROTOCOL).atLeast(2, 0)) {
            setup.serve(uploads);
            setup.serve(rankings);
        } else {
            setup.serve(new Nex1Methods(uploads, rankings));
        }
        Moderation moderation = new Moderation(context);
        setup.commands(moderation);
        setup.playerData(moderation);
    }
}
