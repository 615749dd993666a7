package org.nexq.plugins.matchmaking;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.nexq.api.store.Sql;

/** Who is in which gathering. */
record SeatTable(Sql sql) {
    private static final String SELECT = "SELECT gid, pid, connection_id, seats, turn FROM matchmaking_seats WHERE ";

    /** In the order of joining. */
    List<Seat> in(long gid) {
        return sql.query(SELECT + "gid = ? ORDER BY turn, pid", gid).list(Seat.class);
    }

    List<Long> pidsIn(long gid) {
        return in(gid).stream().map(Seat::pid).toList();
    }

    Optional<Seat> find(long gid, long pid) {
        return sql.query(SELECT + "gid = ? AND pid = ?", gid, pid).first(Seat.class);
    }

    boolean has(long gid, long pid) {
        return find(gid, pid).isPresent();
    }

    int count(long gid) {
        return sql.query("SELECT count(*) FROM matchmaking_seats WHERE gid = ?", gid)
                .one(Integer.class);
    }

    /** The seats that these players have in sessions, as against communities. */
    List<Seat> inSessions(Collection<Long> pids) {
        return sql.query(
                        SELECT
                                + "pid IN (?) AND EXISTS (SELECT 1 FROM matchmaking_sessions s WHERE s.gid = matchmaking_seats.gid) ORDER BY gid",
                        pids)
                .list(Seat.class);
    }

    List<Seat> ofConnections(long first, long last) {
        return sql.query(
                        SELECT + "connection_id BETWEEN ? AND ? ORDER BY connection_id, gid",
                        Math.max(first, Seat.FOR_GOOD + 1),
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
                page.size() < pageSize ? Seat.FOR_GOOD : page.get(pageSize - 1).connectionId();
        sql.update("UPDATE matchmaking_state SET swept_connection = ? WHERE swept_connection <> ?", reached, reached);
        return page;
    }

    /** Adds a seat, or moves the player's seat to another connection. */
    void put(Seat seat, Instant now) {
        sql.update("""
                INSERT INTO matchmaking_seats VALUES (?, ?, ?, ?, ?, ?)
                ON CONFLICT (gid, pid) DO UPDATE SET connection_id = excluded.connection_id, joined_at = excluded.joined_at""", seat.gid(), seat.pid(), seat.connectionId(), seat.seats(), seat.turn(), now);
    }

    void remove(Seat seat) {
        sql.update("DELETE FROM matchmaking_seats WHERE gid = ? AND pid = ?", seat.gid(), seat.pid());
    }

    void clear(long gid) {
        sql.update("DELETE FROM matchmaking_seats WHERE gid = ?", gid);
    }
}
