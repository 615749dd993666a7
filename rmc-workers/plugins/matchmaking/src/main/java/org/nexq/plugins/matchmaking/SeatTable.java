package org.nexq.plugins.matchmaking;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.nexq.api.store.Sql;

/** Who is in which gathering. */
record SeatTable(Sql sql) {
    private static final String SELECT =
            "SELECT gid, pid, connection_id, seats, turn, brought_by, by_stranger FROM matchmaking_seats WHERE ";

    /** In the order of joining. */
    List<Seat> in(long gid) {
        return sql.query(SELECT + "gid = ? ORDER BY turn, pid", gid).list(Seat.class);
    }

    List<Long> pidsIn(long gid) {
        return in(gid).stream().map(Seat::pid).toList();
    }

    /** The earliest participants. A community may have more members than one call can list or notify. */
    List<Long> firstPidsIn(long gid) {
        return sql.query(
                        "SELECT pid FROM matchmaking_seats WHERE gid = ? ORDER BY turn, pid LIMIT ?",
                        gid,
                        Structures.MAX_IDS)
                .list(Long.class);
    }

    /** The participants of each gathering that has any, in the order of joining. */
    Map<Long, List<Long>> pidsIn(Collection<Long> gids) {
        return sql.query(SELECT + "gid IN (?) ORDER BY gid, turn, pid", gids).list(Seat.class).stream()
                .collect(Collectors.groupingBy(Seat::gid, Collectors.mapping(Seat::pid, Collectors.toList())));
    }

    Optional<Seat> find(long gid, long pid) {
        return sql.query(SELECT + "gid = ? AND pid = ?", gid, pid).first(Seat.class);
    }

    List<Seat> findAll(long gid, Collection<Long> pids) {
        return sql.query(SELECT + "gid = ? AND pid IN (?)", gid, pids).list(Seat.class);
    }

    /** Whether a player has a seat that lets others learn their address. */
    boolean isReachableIn(long gid, long pid) {
        return find(gid, pid).filter(seat -> !seat.byStranger()).isPresent();
    }

    boolean has(long gid, long pid) {
        return find(gid, pid).isPresent();
    }

    int count(long gid) {
        return sql.query("SELECT count(*) FROM matchmaking_seats WHERE gid = ?", gid)
                .one(Integer.class);
    }

    /** The sessions in which a player has seated others. */
    List<Long> sessionsWithSeatsBroughtBy(long pid) {
        // The second condition lets SQLite use the partial index.
        return sql.query("SELECT DISTINCT gid FROM matchmaking_seats WHERE brought_by = ? AND brought_by <> 0", pid)
                .list(Long.class);
    }

    /** The seats that these players have in sessions, as against communities: at most 1,024, their own first. */
    List<Seat> inSessions(Collection<Long> pids) {
        return sql.query(
                        SELECT
                                + "pid IN (?) AND EXISTS (SELECT 1 FROM matchmaking_sessions s WHERE s.gid = matchmaking_seats.gid) ORDER BY brought_by <> 0, gid LIMIT ?",
                        pids,
                        Structures.MAX_IDS)
                .list(Seat.class);
    }

    /** As {@link #inSessions}, without the seats that strangers gave, which say nothing of what their players are doing. */
    List<Seat> playedBy(Collection<Long> pids) {
        return inSessions(pids).stream().filter(seat -> !seat.byStranger()).toList();
    }

    List<Seat> ofConnections(long first, long last) {
        return sql.query(
                        SELECT + "connection_id BETWEEN ? AND ? ORDER BY connection_id, gid",
                        Math.max(first, Seat.PERMANENT + 1),
                        last)
                .list(Seat.class);
    }

    /** Returns the next page of a round through all seats that were taken before a time and end with a connection. */
    List<Seat> nextToSweep(Instant takenBefore, int pageSize) {
        List<Seat> page = sql.query(
                        SELECT
                                + "connection_id > (SELECT swept_connection FROM matchmaking_state) AND joined_at < ? ORDER BY connection_id LIMIT ?",
                        takenBefore,
                        pageSize)
                .list(Seat.class);
        long reached =
                page.size() < pageSize ? Seat.PERMANENT : page.get(pageSize - 1).connectionId();
        sql.update("UPDATE matchmaking_state SET swept_connection = ? WHERE swept_connection <> ?", reached, reached);
        return page;
    }

    /** Adds a seat, or moves the player's seat to another connection. */
    void put(Seat seat, Instant now) {
        put(seat, now, "");
    }

    /** The same, with what the player said on joining. */
    void put(Seat seat, Instant now, String message) {
        sql.update(
                """
                INSERT INTO matchmaking_seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (gid, pid) DO UPDATE SET connection_id = excluded.connection_id, joined_at = excluded.joined_at,
                    by_stranger = excluded.by_stranger""",
                seat.gid(),
                seat.pid(),
                seat.connectionId(),
                seat.seats(),
                seat.turn(),
                now,
                seat.broughtBy(),
                seat.byStranger(),
                message);
    }

    List<ParticipantDetails> details(long gid) {
        return sql.query(
                        "SELECT pid, message, seats FROM matchmaking_seats WHERE gid = ? ORDER BY turn, pid LIMIT ?",
                        gid,
                        Structures.MAX_IDS)
                .list(row -> new ParticipantDetails(
                        row.getLong("pid"),
                        Long.toUnsignedString(row.getLong("pid")),
                        row.getString("message"),
                        row.getInt("seats")));
    }

    void remove(Seat seat) {
        sql.update("DELETE FROM matchmaking_seats WHERE gid = ? AND pid = ?", seat.gid(), seat.pid());
    }

    void clear(long gid) {
        sql.update("DELETE FROM matchmaking_seats WHERE gid = ?", gid);
    }
}
