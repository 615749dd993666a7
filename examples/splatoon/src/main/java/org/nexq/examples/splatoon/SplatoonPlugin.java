package org.nexq.examples.splatoon;

import org.nexq.api.Caller;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;
import org.nexq.plugins.matchmaking.MatchmakingRules;
import org.nexq.plugins.matchmaking.SearchCriteria;

/** All the code that this game needs: its searches ignore one attribute, which would split a small player base. */
public final class SplatoonPlugin implements Plugin, MatchmakingRules {
    private static final int IGNORED_ATTRIBUTE = 4;

    @Override
    public String name() {
        return "splatoon";
    }

    @Override
    public void setup(Setup setup) {
        setup.provide(MatchmakingRules.class, this);
    }

    @Override
    public SearchCriteria adjustCriteria(Caller caller, SearchCriteria criteria) {
        return criteria.withAttribute(IGNORED_ATTRIBUTE, "");
    }
}
