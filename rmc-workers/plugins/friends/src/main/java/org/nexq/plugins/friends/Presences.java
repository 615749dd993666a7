package org.nexq.plugins.friends;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.nexq.api.Attribute;
import org.nexq.api.Call;
import org.nexq.api.Closed;
import org.nexq.api.Context;
import org.nexq.api.Session;
import org.nexq.model.DateTime;

/** What players are doing. It is kept with their connection, and only what their preferences allow leaves this class. */
record Presences(Context context, PlayerTable players, Pushes pushes) {
    private static final Attribute<WiiU.NintendoPresenceV2> WII_U =
            Attribute.of("friends.wiiu", WiiU.NintendoPresenceV2.class);
    private static final Attribute<ThreeDs.NintendoPresence> THREE_DS =
            Attribute.of("friends.3ds", ThreeDs.NintendoPresence.class);

    /** Marks a connection at whose end friends must be told. */
    private static final Attribute<Console> ONLINE = Attribute.of("friends.online", Console.class);

    /** Cemu's flags never say what has changed, so a Wii U's friends are told that everything has. */
    private static final int ALL_CHANGED = 0x1FF;

    void set(Call call, Player player, WiiU.NintendoPresenceV2 presence) {
        call.sessions().set(call.caller().connectionId(), WII_U, presence);
        markOnline(call, player);
        shown(player, presence)
                .ifPresent(shown -> pushes.toFriendsOfCaller(call, Console.WII_U, Pushes.Type.WII_U_PRESENCE, shown));
    }

    void set(Call call, Player player, ThreeDs.NintendoPresence presence) {
        call.sessions().set(call.caller().connectionId(), THREE_DS, presence);
        markOnline(call, player);
        shown(player, presence)
                .ifPresent(shown ->
                        pushes.toFriendsOfCaller(call, Console.THREE_DS, Pushes.Type.THREE_DS_PRESENCE, shown));
    }

    /** Whether the caller's connection has this presence already. */
    boolean has(Call call, WiiU.NintendoPresenceV2 presence) {
        return call.session()
                .get(WII_U)
                .filter(old -> Arrays.equals(
                        FriendsSchema.encode(WiiU.NintendoPresenceV2.class, old),
                        FriendsSchema.encode(WiiU.NintendoPresenceV2.class, presence)))
                .isPresent();
    }

    /** Returns what friends see of those who are online. */
    Map<Long, WiiU.NintendoPresenceV2> ofWiiUs(List<Player> friends) {
        return seen(friends, WII_U, Presences::shown);
    }

    Map<Long, ThreeDs.NintendoPresence> ofThreeDses(List<Player> friends) {
        return seen(friends, THREE_DS, (player, presence) -> shown(player, presence.allChanged()));
    }

    /** A player who hides goes offline for their friends, and one who stops hiding comes online. */
    void setPreference(Call call, Console console, WiiU.PrincipalPreference preference) {
        long pid = Refusal.requirePlayer(call);
        Session session = call.session();
        WiiU.PrincipalPreference old = players.get(console, pid).preference();
        players.set(
                console,
                pid,
                "show_online, show_game, refuse_requests",
                preference.showOnline(),
                preference.showGame(),
                preference.refuseRequests());
        if (old.showOnline() && !preference.showOnline()) {
            session.get(ONLINE).ifPresent(online -> goOffline(console, pid));
        } else if (old.showOnline() != preference.showOnline() || old.showGame() != preference.showGame()) {
            Player player = players.get(console, pid);
            if (console == Console.WII_U) {
                session.get(WII_U).ifPresent(presence -> set(call, player, presence));
            } else {
                session.get(THREE_DS).ifPresent(presence -> set(call, player, presence.allChanged()));
            }
        }
    }

    /** A player who is back already, as after a crash, stays online for their friends until that connection ends too. */
    void onClose(Closed closed) {
        long pid = closed.session().pid();
        closed.session()
                .get(ONLINE)
                .ifPresent(console -> context.sessions()
                        .byPid(pid)
                        .ifPresentOrElse(
                                other -> context.sessions()
                                        .set(
                                                other.connectionId(),
                                                ONLINE,
                                                other.get(ONLINE).orElse(console)),
                                () -> {
                                    if (players.get(console, pid).preference().showOnline()) {
                                        goOffline(console, pid);
                                    }
                                }));
    }

    /** It stores nothing, so that a whole network can come online without a write to the disk for each player. */
    private void markOnline(Call call, Player player) {
        if (call.session().get(ONLINE).isEmpty()) {
            call.sessions().set(call.caller().connectionId(), ONLINE, player.console());
        }
    }

    private void goOffline(Console console, long pid) {
        DateTime now = players.now();
        pushes.toFriends(
                console, Pushes.Type.OFFLINE, pid, new NintendoNotificationEvent.General(0, 0, now.bits(), ""));
        players.set(console, pid, "last_online", now);
    }

    private <P> Map<Long, P> seen(
            List<Player> friends, Attribute<P> attribute, BiFunction<Player, P, Optional<P>> shown) {
        Map<Long, Player> byPid = friends.stream().collect(Collectors.toMap(Player::pid, player -> player));
        Map<Long, P> found = new TreeMap<>();
        for (Session session : context.sessions().byPids(byPid.keySet())) {
            session.get(attribute)
                    .flatMap(presence -> shown.apply(Objects.requireNonNull(byPid.get(session.pid())), presence))
                    .ifPresent(presence -> found.put(session.pid(), presence));
        }
        return found;
    }

    private static Optional<WiiU.NintendoPresenceV2> shown(Player player, WiiU.NintendoPresenceV2 presence) {
        return Optional.of((player.preference().showGame() ? presence : WiiU.NintendoPresenceV2.OFFLINE)
                        .onlineAs(player.pid(), presence.changed() | ALL_CHANGED))
                .filter(any -> player.preference().showOnline());
    }

    private static Optional<ThreeDs.NintendoPresence> shown(Player player, ThreeDs.NintendoPresence presence) {
        return Optional.of(player.preference().showGame() ? presence : ThreeDs.NintendoPresence.HIDDEN)
                .filter(any -> player.preference().showOnline());
    }
}
