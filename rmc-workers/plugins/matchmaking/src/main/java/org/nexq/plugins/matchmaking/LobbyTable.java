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

/** The stored sessions. */
record LobbyTable(Sql sql) {
    private static final String SELECT =
            "SELECT body, taken, system_password, creator, has_host FROM matchmaking_sessions WHERE ";

    record Deleted(long gid, long gameMode) {}

    Optional<Lobby> find(long gid) {
        return sql.query(SELECT + "gid = ?", gid).first(LobbyTable::load).map(lobby -> {
            lobby.stored = columns(lobby);
            return lobby;
        });
    }

    Lobby get(long gid) {
        return find(gid).orElseThrow(() -> new NexException(ResultCode.RENDEZVOUS_SESSION_VOID));
    }

    /** Returns those that exist, once each and in the order asked for, for reading. */
    List<Lobby> findAll(Collection<Long> gids) {
        Map<Long, Lobby> found = new HashMap<>();
        sql.query(SELECT + "gid IN (?)", gids).list(LobbyTable::load).forEach(lobby -> found.put(lobby.id, lobby));
        return gids.stream().distinct().map(found::get).filter(Objects::nonNull).toList();
    }

    List<Long> gids(Where where, String order, ResultPage page) {
        return sql.query("SELECT gid FROM matchmaking_sessions WHERE " + where + page.clause(order), where.arguments())
                .list(Long.class);
    }

    boolean anyForFriendsOnly() {
        return sql.query("SELECT 1 FROM matchmaking_sessions WHERE policy = " + Gathering.FRIENDS_ONLY + " LIMIT 1")
                .exists();
    }

    /** Returns those of these players who own a lobby for friends only. */
    List<Long> ownersOfFriendsOnly(Collection<Long> pids) {
        return sql.query(
                        "SELECT DISTINCT owner FROM matchmaking_sessions WHERE policy = " + Gathering.FRIENDS_ONLY
                                + " AND owner IN (?)",
                        pids)
                .list(Long.class);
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

    /** Those that the player has handed on go too, or handing on would be a way around the limit of sessions. */
    List<Deleted> deleteEmptyOf(long pid) {
        return sql.query(
                        "DELETE FROM matchmaking_sessions WHERE (owner = ? AND taken = 0) OR (creator = ? AND emptied_at IS NOT NULL) RETURNING gid, game_mode",
                        pid,
                        pid)
                .list(Deleted.class);
    }

    List<Long> deleteEmptiedBefore(Instant time) {
        return deleteWhere("emptied_at < ?", time);
    }

    /**
     * Deletes, with their seats, the lobbies that only a range of connections is in, or that one of them left empty.
     */
    List<Long> deleteAbandonedBy(long first, long last) {
        List<Long> gids = deleteWhere("""
                emptied_by BETWEEN ? AND ? OR (taken > 0 AND NOT EXISTS (
                    SELECT 1 FROM matchmaking_seats s
                    WHERE s.gid = matchmaking_sessions.gid AND s.connection_id NOT BETWEEN ? AND ?))""", first, last, first, last);
        sql.update("""
                DELETE FROM matchmaking_seats WHERE connection_id BETWEEN ? AND ? AND connection_id <> ?
                AND NOT EXISTS (SELECT 1 FROM matchmaking_sessions s WHERE s.gid = matchmaking_seats.gid)""", first, last, Seat.PERMANENT);
        return gids;
    }

    private List<Long> deleteWhere(String condition, Object... arguments) {
        return sql.query("DELETE FROM matchmaking_sessions WHERE " + condition + " RETURNING gid", arguments)
                .list(Long.class);
    }

    private static Lobby load(Row row) {
        Lobby lobby = Lobby.decode(row.getBytes("body"));
        lobby.taken = row.getInt("taken");
        lobby.systemPassword = row.getString("system_password");
        lobby.creator = row.getLong("creator");
        lobby.hasHost = row.getBoolean("has_host");
        return lobby;
    }

    private static Map<String, Object> columns(Lobby lobby) {
        MatchmakeSession session = lobby.session();
        Map<String, Object> columns = new LinkedHashMap<>();
        columns.put("creator", lobby.creator);
        columns.put("owner", lobby.owner);
        columns.put("has_host", lobby.hasHost);
        columns.put("game_mode", session.gameMode());
        List<Long> attributes = session.attributes();
        for (int i = 0; i < Structures.MAX_ATTRIBUTES; i++) {
            columns.put("attribute" + i, i < attributes.size() ? attributes.get(i) : 0L);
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
        columns.put("matchable", lobby.open && !session.hasPassword() && lobby.taken > 0 && lobby.free() > 0);
        columns.put("body", lobby.encode());
        return columns;
    }
}
