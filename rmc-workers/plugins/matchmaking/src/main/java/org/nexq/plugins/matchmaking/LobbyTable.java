package org.nexq.plugins.matchmaking;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.nexq.api.store.Row;
import org.nexq.api.store.Sql;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;
import org.nexq.model.ResultRange;

/** The stored sessions. */
record LobbyTable(Sql sql) {
    /** The longest page of any search or list. */
    static final int MAX_RESULTS = 256;

    private static final String SELECT = "SELECT body, taken, system_password FROM matchmaking_sessions WHERE ";
    private static final long NO_OFFSET = 0xFFFFFFFFL;

    Optional<Lobby> find(long gid) {
        return sql.query(SELECT + "gid = ?", gid).first(LobbyTable::load).map(lobby -> {
            lobby.stored = columns(lobby);
            return lobby;
        });
    }

    Lobby get(long gid) {
        return find(gid).orElseThrow(() -> new NexException(ResultCode.RENDEZVOUS_SESSION_VOID));
    }

    /** Returns those that exist, by id, for reading. */
    Map<Long, Lobby> findAll(Collection<Long> gids) {
        Map<Long, Lobby> found = new HashMap<>();
        sql.query(SELECT + "gid IN (?)", gids).list(LobbyTable::load).forEach(lobby -> found.put(lobby.id, lobby));
        return found;
    }

    /** Returns a page, for reading. */
    List<Lobby> page(Where where, String order, ResultRange range) {
        return sql.query(SELECT + where + " ORDER BY " + order + limit(range), where.arguments())
                .list(LobbyTable::load);
    }

    static String limit(ResultRange range) {
        return " LIMIT " + Math.min(range.size(), MAX_RESULTS) + " OFFSET "
                + (range.offset() == NO_OFFSET ? 0 : range.offset());
    }

    boolean anyForFriendsOnly() {
        return sql.query("SELECT 1 FROM matchmaking_sessions WHERE policy = " + Gathering.FRIENDS_ONLY + " LIMIT 1")
                .exists();
    }

    int countInCommunity(long gid) {
        return sql.query(
                        "SELECT count(*) FROM matchmaking_sessions WHERE system_type = " + MatchmakeSession.IN_COMMUNITY
                                + " AND attribute0 = ?",
                        gid)
                .one(Integer.class);
    }

    /** Sets only the columns that changed: SQLite rewrites every index of a column that is set. */
    void save(Lobby lobby) {
        Map<String, Object> columns = columns(lobby);
        Map<String, Object> changed = new LinkedHashMap<>(columns);
        changed.entrySet().removeIf(column -> Objects.deepEquals(column.getValue(), lobby.stored.get(column.getKey())));
        List<Object> values = new ArrayList<>(changed.values());
        if (lobby.stored.isEmpty()) {
            sql.update(
                    "INSERT INTO matchmaking_sessions (" + String.join(", ", changed.keySet()) + ", gid) VALUES (?, ?)",
                    values,
                    lobby.id);
        } else if (!changed.isEmpty()) {
            values.add(lobby.id);
            sql.update(
                    "UPDATE matchmaking_sessions SET " + String.join(" = ?, ", changed.keySet()) + " = ? WHERE gid = ?",
                    values.toArray());
        }
        lobby.stored = columns;
    }

    /** Notes when, and with which connection, the last participant left a lobby that may be empty. */
    void markEmpty(Lobby lobby, Instant now, long connectionId) {
        sql.update(
                "UPDATE matchmaking_sessions SET emptied_at = ?, emptied_by = ? WHERE gid = ?",
                now,
                connectionId,
                lobby.id);
    }

    void markOccupied(Lobby lobby) {
        sql.update("UPDATE matchmaking_sessions SET emptied_at = NULL, emptied_by = NULL WHERE gid = ?", lobby.id);
    }

    void delete(Lobby lobby) {
        new SeatTable(sql).clear(lobby.id);
        sql.update("DELETE FROM matchmaking_sessions WHERE gid = ?", lobby.id);
    }

    void deleteEmptyOwnedBy(long pid) {
        sql.update("DELETE FROM matchmaking_sessions WHERE owner = ? AND taken = 0", pid);
    }

    void deleteEmptiedBefore(Instant time) {
        sql.update("DELETE FROM matchmaking_sessions WHERE emptied_at < ?", time);
    }

    /** Deletes, with their seats, the lobbies that only a range of connections is in, or that one of them left empty. */
    void deleteAbandonedBy(long first, long last) {
        sql.update("""
                DELETE FROM matchmaking_sessions
                WHERE emptied_by BETWEEN ? AND ? OR (taken > 0 AND NOT EXISTS (
                    SELECT 1 FROM matchmaking_seats s
                    WHERE s.gid = matchmaking_sessions.gid AND s.connection_id NOT BETWEEN ? AND ?))""", first, last, first, last);
        sql.update("""
                DELETE FROM matchmaking_seats WHERE connection_id BETWEEN ? AND ? AND connection_id <> ?
                AND NOT EXISTS (SELECT 1 FROM matchmaking_sessions s WHERE s.gid = matchmaking_seats.gid)""", first, last, Seat.FOR_GOOD);
    }

    private static Lobby load(Row row) {
        Lobby lobby = Lobby.decode(row.getBytes("body"));
        lobby.taken = row.getInt("taken");
        lobby.systemPassword = row.getString("system_password");
        return lobby;
    }

    private static Map<String, Object> columns(Lobby lobby) {
        MatchmakeSession session = lobby.session();
        boolean locked = session.userPasswordEnabled() || session.systemPasswordEnabled();
        Map<String, Object> columns = new LinkedHashMap<>();
        columns.put("owner", lobby.owner);
        columns.put("game_mode", session.gameMode());
        for (int i = 0; i < MatchmakeSession.ATTRIBUTES; i++) {
            columns.put("attribute" + i, session.attributes().get(i));
        }
        columns.put("system_type", session.systemType());
        columns.put("min_seats", session.gathering().minParticipants());
        columns.put("max_seats", session.gathering().maxParticipants());
        columns.put("policy", session.gathering().participationPolicy());
        columns.put("refer_gid", session.referGid());
        columns.put("codeword", session.codeword().getBytes(StandardCharsets.UTF_8));
        columns.put("progress", session.progressScore());
        columns.put("is_open", lobby.open);
        columns.put("has_user_password", session.userPasswordEnabled());
        columns.put("system_password", lobby.systemPassword);
        columns.put("taken", lobby.taken);
        columns.put("free", lobby.free());
        columns.put("matchable", lobby.open && !locked && lobby.taken > 0 && lobby.free() > 0);
        columns.put("body", lobby.encode());
        return columns;
    }
}
