package org.nexq.examples.friends;

import org.nexq.api.Friends;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;
import org.nexq.api.store.Migration;

public final class FriendsPlugin implements Plugin {
    @Override
    public String name() {
        return "friends";
    }

    @Override
    public void setup(Setup setup) {
        setup.migrations(Migration.of(
                1,
                "CREATE TABLE friends_links (pid BIGINT NOT NULL, friend BIGINT NOT NULL, PRIMARY KEY (pid, friend))"));
        FriendsService friends = new FriendsService(setup.context(), setup.push(FriendsService.FriendEvents.class));
        setup.serve(friends);
        setup.onConnect(friends::connected);
        setup.onClose(friends::closed);
        // The stock ranking and matchmaking plugins ask this hook.
        setup.provide(Friends.class, friends::friendsOf);
    }
}
