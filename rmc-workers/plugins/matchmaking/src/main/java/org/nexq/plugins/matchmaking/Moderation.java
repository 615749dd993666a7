package org.nexq.plugins.matchmaking;

import java.util.List;
import java.util.Optional;
import org.nexq.api.Command;
import org.nexq.api.CommandException;
import org.nexq.api.Context;
import org.nexq.api.PlayerData;
import org.nexq.api.store.Sql;
import org.nexq.model.Pid;
import org.nexq.model.U32;

/** What operators can change, and a player's part in gatherings. It runs in the serial group. */
record Moderation(Context context, Lobbies lobbies, Communities communities) implements PlayerData {
    record Owned(long id, String description, List<Long> attributes, byte[] applicationBuffer) {}

    record Export(
            List<Long> lobbies, List<Long> communitiesJoined, List<Owned> communitiesOwned, List<@Pid Long> blocked) {}

    @Command("End a lobby or a community, and tell its participants.")
    String close(@U32 long lobby) {
        Optional<PersistentGathering> community = new CommunityTable(context.sql()).find(lobby);
        if (community.isPresent()) {
            communities.end(lobby, community.get().owner());
            return "Closed the community " + lobby + ".";
        }
        Lobby found = LobbyViews.require(context.sql(), lobby);
        lobbies.unregister(found, found.owner);
        return "Closed the lobby " + lobby + ".";
    }

    @Command("Take a player's seat in a lobby away. They stay online, and may join again.")
    String eject(@U32 long lobby, @Pid long pid) {
        Lobby found = LobbyViews.require(context.sql(), lobby);
        String player = Long.toUnsignedString(pid);
        lobbies.eject(
                found,
                new SeatTable(context.sql())
                        .find(lobby, pid)
                        .orElseThrow(() ->
                                new CommandException("Player " + player + " is not in the lobby " + lobby + ".")));
        return "Ejected player " + player + ".";
    }

    @Override
    public Export export(long pid) {
        Sql sql = context.sql().readOnly();
        List<Owned> owned = new CommunityTable(sql)
                .findAll(communities(sql, CommunityTable.ownedBy(pid))).stream()
                        .map(each -> new Owned(
                                each.id(), each.gathering().description(), each.attributes(), each.applicationBuffer()))
                        .toList();
        return new Export(
                new SeatTable(sql)
                        .inSessions(List.of(pid)).stream().map(Seat::gid).toList(),
                communities(sql, CommunityTable.joinedBy(pid)),
                owned,
                new BlockTable(sql).of(pid));
    }

    /** What the player owns ends, also for its other members. */
    @Override
    public boolean erase(long pid) {
        Sql sql = context.sql();
        LobbyTable table = new LobbyTable(sql);
        new SeatTable(sql).inSessions(List.of(pid)).forEach(seat -> lobbies.eject(table.get(seat.gid()), seat));
        sql.query("SELECT gid FROM matchmaking_sessions WHERE owner = ?", pid)
                .list(Long.class)
                .forEach(gid -> lobbies.unregister(table.get(gid), pid));
        communities(sql, CommunityTable.ownedBy(pid)).forEach(gid -> communities.end(gid, pid));
        sql.update("DELETE FROM matchmaking_seats WHERE pid = ?", pid);
        // Others' lists keep the pid, since the account stays and could come back.
        sql.update("DELETE FROM matchmaking_blocks WHERE pid = ?", pid);
        sql.update("UPDATE matchmaking_seats SET brought_by = 0 WHERE brought_by = ? AND brought_by <> 0", pid);
        sql.update("UPDATE matchmaking_sessions SET creator = 0 WHERE creator = ?", pid);
        return false;
    }

    private static List<Long> communities(Sql sql, Where where) {
        return sql.query("SELECT gid FROM matchmaking_communities WHERE " + where + " ORDER BY gid", where.arguments())
                .list(Long.class);
    }
}
