package org.nexq.plugins.ranking;

import org.nexq.api.Friends;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;

/** Keeps leaderboards in the store. Its friends modes need the {@link Friends} hook. */
public final class RankingPlugin implements Plugin {
    @Override
    public String name() {
        return "ranking";
    }

    @Override
    public void setup(Setup setup) {
        RankingSettings settings = setup.settings(RankingSettings.DEFAULTS);
        setup.migrations(Schema.FIRST);
        setup.serve(new Uploads(settings, setup.context().clock()));
        setup.serve(new Rankings(setup.context()));
    }
}
