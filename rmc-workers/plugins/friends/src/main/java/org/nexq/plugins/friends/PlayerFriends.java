package org.nexq.plugins.friends;

import java.util.List;
import java.util.Optional;
import org.nexq.api.PlayerData;
import org.nexq.api.store.Sql;
import org.nexq.model.DateTime;
import org.nexq.model.U64;

/** A player's profiles, lists and requests, for export and erasure. */
record PlayerFriends(PlayerTable players, FriendTable friends, RequestTable requests, Pushes pushes)
        implements PlayerData {
    record WiiUProfile(
            WiiU.NnaInfo info, WiiU.PrincipalPreference preference, WiiU.Comment comment, DateTime lastOnline) {}

    record ThreeDsProfile(
            ThreeDs.Mii mii,
            @U64 long localCode,
            WiiU.PrincipalPreference preference,
            ThreeDs.FriendPersistentInfo card) {}

    record Export(
            Optional<WiiUProfile> wiiu,
            List<FriendTable.Entry> wiiuFriends,
            List<RequestTable.Request> sentRequests,
            List<RequestTable.Request> receivedRequests,
            List<FriendTable.Block> blocked,
            Optional<ThreeDsProfile> threeDs,
            List<FriendTable.Entry> threeDsFriends) {}

    @Override
    public Export export(long pid) {
        return new Export(
                players.find(Console.WII_U, pid)
                        .map(player -> new WiiUProfile(
                                player.nnaInfo(), player.preference(), player.wiiUComment(), player.lastOnline())),
                friends.list(Console.WII_U, pid),
                requests.storedWith("sender", pid),
                requests.storedWith("recipient", pid),
                friends.blocksOf(pid),
                players.find(Console.THREE_DS, pid)
                        .map(player -> new ThreeDsProfile(
                                player.threeDsMii(), player.localCode(), player.preference(), player.card())),
                friends.list(Console.THREE_DS, pid));
    }

    /** Others' block lists keep the pid, since the account stays and could come back. */
    @Override
    public boolean erase(long pid) {
        Sql sql = friends.lock();
        pushes.toFriends(Console.WII_U, Pushes.Type.WII_U_REMOVED, pid, NintendoNotificationEvent.General.EMPTY);
        sql.update("DELETE FROM friends_entries WHERE pid = ? OR friend = ?", pid, pid);
        sql.update("DELETE FROM friends_requests WHERE sender = ? OR recipient = ?", pid, pid);
        sql.update("DELETE FROM friends_blocks WHERE pid = ?", pid);
        sql.update("DELETE FROM friends_players WHERE pid = ?", pid);
        return false;
    }
}
