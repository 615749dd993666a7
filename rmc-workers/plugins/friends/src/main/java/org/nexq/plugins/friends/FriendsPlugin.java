package org.nexq.plugins.friends;

import java.time.Duration;
import org.nexq.api.Context;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;

/** The server through which a console goes online. It supplies the {@link Friends} hook to all games of the server. */
public final class FriendsPlugin implements Plugin {
    @Override
    public String name() {
        return "friends";
    }

    @Override
    public void setup(Setup setup) {
        Context context = setup.context();
        PlayerTable players = new PlayerTable(context);
        FriendTable friends = new FriendTable(context);
        RequestTable requests = new RequestTable(context);
        Pushes pushes = new Pushes(
                setup.push(Pushes.Client.class), friends, setup.rateLimit("updates", 300, Duration.ofMinutes(1)));
        Presences presences = new Presences(context, players, pushes);
        WiiULists lists = new WiiULists(players, friends, requests, presences);
        Duration hour = Duration.ofHours(1);
        setup.migrations(FriendsSchema.FIRST);
        setup.serve(new AccountCreation(context));
        setup.serve(new WiiUProfileMethods(players, presences, pushes, lists));
        setup.serve(new WiiUFriendMethods(
                players,
                friends,
                requests,
                pushes,
                lists,
                setup.rateLimit("requests", 120, hour),
                setup.rateLimit("repeated-requests", 10, hour)));
        setup.serve(new ThreeDsProfileMethods(players, friends, presences, pushes));
        setup.serve(new ThreeDsFriendMethods(
                players, friends, pushes, setup.rateLimit("additions", 3 * FriendTable.MAX_FRIENDS, hour)));
        setup.onClose(presences::onClose);
        setup.every(Duration.ofMinutes(10), "requests", requests::deleteOld);
        setup.provideToAllGames(friends::ofEitherConsole);
        setup.playerData(new PlayerFriends(players, friends, requests, pushes));
        setup.onImport(source -> new FriendsImport(context, source).run());
    }
}
