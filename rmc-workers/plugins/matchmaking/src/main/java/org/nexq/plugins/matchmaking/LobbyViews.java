package org.nexq.plugins.matchmaking;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Command;
import org.nexq.api.CommandException;
import org.nexq.api.Context;
import org.nexq.api.store.Sql;
import org.nexq.model.DateTime;
import org.nexq.model.Default;
import org.nexq.model.Pid;
import org.nexq.model.U32;

/** The commands that only look, and so run beside the serial group. */
record LobbyViews(Context context) {
    private static final int MAX_ROWS = 1000;

    record Listed(
            long id,
            long gameMode,
            String seats,
            boolean open,
            @Pid long owner,
            List<@Pid Long> participants) {}

    record Listing(long total, List<Listed> lobbies) {}

    record Participant(@Pid long pid, int seats, @Nullable String address) {}

    record Details(
            long id,
            long gameMode,
            List<Long> attributes,
            String seats,
            boolean open,
            boolean hasPassword,
            boolean hasCodeword,
            int policy,
            int flags,
            @Pid long owner,
            @Pid long host,
            DateTime started,
            String description,
            List<Participant> participants) {}

    @Command("List the lobbies, fullest first, or those that a player is in.")
    Listing lobbies(@Default("100") int limit, Optional<@Pid Long> player) {
        if (limit < 1 || limit > MAX_ROWS) {
            throw new CommandException("--limit must be from 1 to " + MAX_ROWS + ".");
        }
        Sql sql = context.sql().readOnly();
        Where where = new Where();
        player.ifPresent(pid -> where.and("gid IN (SELECT gid FROM matchmaking_seats WHERE pid = ?)", pid));
        String from = " FROM matchmaking_sessions WHERE " + where;
        List<Long> gids = sql.query("SELECT gid" + from + " ORDER BY taken DESC, gid LIMIT " + limit, where.arguments())
                .list(Long.class);
        Map<Long, List<Long>> participants = new SeatTable(sql).pidsIn(gids);
        return new Listing(
                sql.query("SELECT count(*)" + from, where.arguments()).one(long.class),
                new LobbyTable(sql)
                        .findAll(gids).stream()
                                .map(lobby -> new Listed(
                                        lobby.id,
                                        lobby.session().gameMode(),
                                        seats(lobby),
                                        lobby.open,
                                        lobby.owner,
                                        participants.getOrDefault(lobby.id, List.of())))
                                .toList());
    }

    @Command("Show a lobby and who is in it.")
    Details show(@U32 long lobby) {
        Sql sql = context.sql().readOnly();
        Lobby found = require(sql, lobby);
        MatchmakeSession session = found.session();
        Gathering gathering = found.gathering();
        List<Participant> participants = new SeatTable(sql)
                .in(lobby).stream()
                        .map(seat -> new Participant(
                                seat.pid(),
                                seat.seats(),
                                context.sessions()
                                        .byConnection(seat.connectionId())
                                        .map(live -> live.address().getAddress().getHostAddress())
                                        .orElse(null)))
                        .toList();
        return new Details(
                lobby,
                session.gameMode(),
                session.attributes(),
                seats(found),
                found.open,
                session.hasPassword(),
                !session.codeword().isEmpty(),
                gathering.participationPolicy(),
                gathering.flags(),
                found.owner,
                found.host,
                session.startedTime(),
                gathering.description(),
                participants);
    }

    static Lobby require(Sql sql, long gid) {
        return new LobbyTable(sql).find(gid).orElseThrow(() -> new CommandException("There is no lobby " + gid + "."));
    }

    private static String seats(Lobby lobby) {
        int max = lobby.gathering().maxParticipants();
        return lobby.taken + (max == 0 ? "" : "/" + max);
    }
}
