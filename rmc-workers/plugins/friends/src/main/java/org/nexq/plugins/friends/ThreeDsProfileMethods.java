package org.nexq.plugins.friends;

import java.util.List;
import java.util.Set;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.Max;
import org.nexq.model.Pid;

/** The methods by which a 3DS tells of its player, and reads of friends. Anybody who is not a friend is left out of a reply. */
@Protocol(id = 101, name = "Friends3DS", restartable = true)
record ThreeDsProfileMethods(PlayerTable players, FriendTable friends, Presences presences, Pushes pushes) {
    static final int MAX_PIDS = 1024;

    @Method(1)
    void updateProfile(Call call, ThreeDs.MyProfile profile) {
        players.set(Console.THREE_DS, Refusal.requirePlayer(call), "profile", (Object)
                FriendsSchema.encode(ThreeDs.Region.class, profile.region()));
    }

    @Method(2)
    void updateMii(Call call, ThreeDs.Mii mii) {
        long pid = Refusal.requirePlayer(call);
        pushes.toFriendsOfCaller(
                call, Console.THREE_DS, Pushes.Type.THREE_DS_MII, NintendoNotificationEvent.General.EMPTY);
        players.set(
                Console.THREE_DS, pid, "mii, mii_changed", FriendsSchema.encode(ThreeDs.Mii.class, mii), players.now());
    }

    /** Its third flag is about played games, which are not kept. */
    @Method(5)
    void updatePreference(Call call, boolean showOnline, boolean showGame) {
        presences.setPreference(call, Console.THREE_DS, new WiiU.PrincipalPreference(showOnline, showGame, false));
    }

    @Method(6)
    List<ThreeDs.FriendMii> getFriendMii(Call call, @Max(MAX_PIDS) List<ThreeDs.FriendKey> keys) {
        return friendsAmong(call, keys.stream().map(ThreeDs.FriendKey::pid).toList()).stream()
                .map(friend -> new ThreeDs.FriendMii(friend.pid(), friend.threeDsMii(), friend.miiChanged()))
                .toList();
    }

    @Method(18)
    void updatePresence(Call call, ThreeDs.NintendoPresence presence, boolean showGame) {
        presences.set(
                call,
                players.get(Console.THREE_DS, Refusal.requirePlayer(call)),
                showGame ? presence : ThreeDs.NintendoPresence.HIDDEN);
    }

    @Method(19)
    void updateFavoriteGameKey(Call call, GameKey game) {
        long pid = Refusal.requirePlayer(call);
        pushes.toFriendsOfCaller(call, Console.THREE_DS, Pushes.Type.THREE_DS_FAVORITE, game);
        players.set(Console.THREE_DS, pid, "favorite", (Object) FriendsSchema.encode(GameKey.class, game));
    }

    @Method(20)
    void updateComment(Call call, @Max(256) String comment) {
        long pid = Refusal.requirePlayer(call);
        pushes.toFriendsOfCaller(
                call,
                Console.THREE_DS,
                Pushes.Type.THREE_DS_COMMENT,
                new NintendoNotificationEvent.General(0, 0, 0, comment));
        players.set(Console.THREE_DS, pid, "comment, comment_changed", comment, players.now());
    }

    @Method(value = 22, holdsPushes = true)
    List<ThreeDs.FriendPresence> getFriendPresence(Call call, @Max(MAX_PIDS) List<@Pid Long> pids) {
        return presences.ofThreeDses(friendsAmong(call, pids)).entrySet().stream()
                .map(each -> new ThreeDs.FriendPresence(each.getKey(), each.getValue()))
                .toList();
    }

    @Method(23)
    List<ThreeDs.FriendComment> getFriendComment(Call call, @Max(MAX_PIDS) List<ThreeDs.FriendKey> keys) {
        return friendsAmong(call, keys.stream().map(ThreeDs.FriendKey::pid).toList()).stream()
                .map(friend -> new ThreeDs.FriendComment(friend.pid(), friend.comment(), friend.commentChanged()))
                .toList();
    }

    @Method(25)
    List<ThreeDs.FriendPersistentInfo> getFriendPersistentInfo(Call call, @Max(MAX_PIDS) List<@Pid Long> pids) {
        return friendsAmong(call, pids).stream().map(Player::card).toList();
    }

    private List<Player> friendsAmong(Call call, List<Long> pids) {
        Set<Long> own = Set.copyOf(friends.of(Console.THREE_DS, Refusal.requirePlayer(call)));
        return players.getAll(
                Console.THREE_DS, pids.stream().distinct().filter(own::contains).toList());
    }
}
