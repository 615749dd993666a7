package org.nexq.plugins.friends;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.DateTime;
import org.nexq.model.Max;
import org.nexq.model.Pid;
import org.nexq.model.U8;

/** The methods by which a Wii U tells of its player, and reads of others. */
@Protocol(id = 102, name = "FriendsWiiU", restartable = true)
record WiiUProfileMethods(PlayerTable players, Presences presences, Pushes pushes, WiiULists lists) {
    private static final int MAX_PIDS = 1024;
    private static final int SETTINGS_ARE_FINE = 0xFF;

    /** Cemu repeats this to refresh its lists, so friends hear only of what has changed. The birthday is not kept. */
    @Method(value = 1, holdsPushes = true)
    WiiU.AllInformation updateAndGetAllInformation(Call call, WiiU.NnaInfo info, WiiU.NintendoPresenceV2 presence) {
        Player player = players.get(Console.WII_U, Refusal.requirePlayer(call));
        String name = players.nameOf(player.pid(), info.basic().name());
        WiiU.AllInformation all = lists.all(player);
        if (!presences.has(call, presence)) {
            presences.set(call, player, presence);
        }
        setInfo(call, player, info.with(player.pid(), name, info.basic().mii()));
        return all;
    }

    @Method(13)
    void updatePresence(Call call, WiiU.NintendoPresenceV2 presence) {
        presences.set(call, players.get(Console.WII_U, Refusal.requirePlayer(call)), presence);
    }

    @Method(14)
    DateTime updateMii(Call call, WiiU.MiiV2 mii) {
        Player player = players.get(Console.WII_U, Refusal.requirePlayer(call));
        setInfo(
                call,
                player,
                player.nnaInfo().with(player.pid(), player.nnaInfo().basic().name(), mii));
        return players.now();
    }

    @Method(15)
    DateTime updateComment(Call call, WiiU.Comment comment) {
        long pid = Refusal.requirePlayer(call);
        DateTime now = players.now();
        pushes.toFriendsOfCaller(
                call,
                Console.WII_U,
                Pushes.Type.WII_U_COMMENT,
                new NintendoNotificationEvent.General(0, 0, now.bits(), comment.text()));
        players.set(Console.WII_U, pid, "comment, comment_changed", comment.text(), now);
        return now;
    }

    @Method(16)
    void updatePreference(Call call, WiiU.PrincipalPreference preference) {
        presences.setPreference(call, Console.WII_U, preference);
    }

    /** Cemu needs an entry for each pid, so one that is unknown gets a blank one. */
    @Method(17)
    List<WiiU.PrincipalBasicInfo> getBasicInfo(Call call, @Max(MAX_PIDS) List<@Pid Long> pids) {
        Refusal.requirePlayer(call);
        return players.getAll(Console.WII_U, pids).stream()
                .map(player -> player.nnaInfo().basic())
                .toList();
    }

    /** NexQ makes none, so there is nothing to delete. */
    @Method(value = 18, nonBlocking = true)
    void deletePersistentNotification() {}

    @Method(value = 19, nonBlocking = true)
    @U8
    int checkSettingStatus() {
        return SETTINGS_ARE_FINE;
    }

    /** It tells who refuses all requests, and not who has blocked the caller. */
    @Method(20)
    List<WiiU.PrincipalRequestBlockSetting> getRequestBlockSettings(Call call, @Max(MAX_PIDS) List<@Pid Long> pids) {
        Refusal.requirePlayer(call);
        return players.getAll(Console.WII_U, pids).stream()
                .map(player -> new WiiU.PrincipalRequestBlockSetting(
                        player.pid(), player.preference().refuseRequests()))
                .toList();
    }

    private void setInfo(Call call, Player player, WiiU.NnaInfo info) {
        byte[] encoded = FriendsSchema.encode(WiiU.NnaInfo.class, info);
        if (!Arrays.equals(encoded, player.mii())) {
            pushes.toFriendsOfCaller(call, Console.WII_U, Pushes.Type.WII_U_MII, info);
            players.set(
                    Console.WII_U,
                    player.pid(),
                    "name, mii, mii_changed",
                    info.basic().name().toLowerCase(Locale.ROOT),
                    encoded,
                    players.now());
        }
    }
}
