package org.nexq.system.plugins;

import java.util.Set;
import org.nexq.api.Call;
import org.nexq.api.Friends;
import org.nexq.api.Method;
import org.nexq.api.Plugin;
import org.nexq.api.Protocol;
import org.nexq.api.Setup;
import org.nexq.api.store.Migration;

/** A user's plugin with the same name and hook as the stock {@code friends}. */
@Protocol(id = 160)
public final class OwnFriends implements Plugin {
    @Override
    public String name() {
        return "friends";
    }

    @Override
    public void setup(Setup setup) {
        setup.migrations(Migration.of(1, "CREATE TABLE friends_links (pid BIGINT NOT NULL)"));
        setup.provide(Friends.class, pid -> Set.of());
        setup.serve(this);
    }

    @Method(1)
    String add(Call call) {
        call.sql().update("INSERT INTO friends_links VALUES (?)", call.caller().pid());
        return call.sql().query("SELECT count(*) FROM friends_links").one(Long.class) + " links";
    }
}
