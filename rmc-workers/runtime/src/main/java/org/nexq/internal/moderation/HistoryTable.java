package org.nexq.internal.moderation;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.nexq.api.store.Sql;
import org.nexq.internal.config.HistoryConfig;
import org.nexq.internal.control.ControlProtocol;
import org.nexq.internal.envelope.HistoryEntry;
import org.nexq.internal.envelope.Operation;

/** The stored history. Who was in a lobby with whom is not stored, but worked out from the joins and departures. */
record HistoryTable(Sql sql, HistoryConfig config, Instant now) {
    /** The most rows that one transaction deletes. It is above a batch of new ones, so that deleting keeps up. */
    private static final int DELETIONS = 2000;

    private static final int MAX_NAMES = 256;

    /** How far from a join its lobby's entries are read, in each direction. */
    private static final int LOBBY_ENTRIES = 2000;

    private static final String SELECT = "SELECT id, game, pid, type, lobby, operator, details FROM nexq_events WHERE ";

    private record Stored(long id, String game, long pid, String type, long lobby, String operator, String details) {}

    /** Adds a batch unless it is there already. Returns whether more entries are due for deletion. */
    boolean write(List<HistoryEntry> entries) {
        long count = lock();
        if (!entries.isEmpty()
                && !sql.query(SELECT + "id = ?", entries.get(0).id()).exists()) {
            sql.batch(
                    "INSERT INTO nexq_events VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                    entries.stream()
                            .map(each -> List.of(
                                    each.id(),
                                    each.game(),
                                    each.pid(),
                                    each.type(),
                                    each.lobby(),
                                    each.operator(),
                                    ControlProtocol.MAPPER
                                            .valueToTree(new TreeMap<>(each.details()))
                                            .toString()))
                            .toList());
            count += entries.size();
        }
        int deleted = deleteOldest(firstKeptId(), DELETIONS);
        deleted += deleteOldest(Long.MAX_VALUE, Math.min(DELETIONS - deleted, count - deleted - config.maxEntries()));
        setCount(count - deleted);
        return deleted == DELETIONS;
    }

    /** Operators' actions stay on record, but no longer in the player's history. Returns whether more remains. */
    boolean erase(String game, long pid) {
        long count = lock();
        sql.update("UPDATE nexq_events SET pid = 0 WHERE pid = ? AND ? IN (game, '') AND operator <> ''", pid, game);
        int deleted = sql.update(
                "DELETE FROM nexq_events WHERE id IN (SELECT id FROM nexq_events WHERE pid = ? AND ? IN (game, '') LIMIT ?)",
                pid,
                game,
                DELETIONS);
        setCount(count - deleted);
        return deleted == DELETIONS;
    }

    List<JsonNode> read(Operation.ReadHistory query) {
        // The conditions with <> let SQLite use the partial indexes.
        String whose = query.pid() != 0
                ? "pid = ?"
                : query.lobby() != 0 ? "lobby = ? AND lobby <> 0" : "0 = ? AND operator <> ''";
        return sql
                .query(
                        SELECT + whose
                                + " AND id >= ? AND id < ? AND (game = '' OR ? IN (game, '')) ORDER BY id DESC LIMIT ?",
                        query.pid() != 0 ? query.pid() : query.lobby(),
                        firstKeptId(),
                        query.beforeId(),
                        query.game(),
                        query.limit())
                .list(Stored.class)
                .stream()
                .map(entry -> show(entry, query.pid() != 0))
                .toList();
    }

    /** Its names are those of {@code history --json}, which are public. The id is not. */
    private JsonNode show(Stored entry, boolean withOthers) {
        ObjectNode line = ControlProtocol.MAPPER
                .createObjectNode()
                .put("id", entry.id)
                .put("time", HistoryEntry.timeOf(entry.id).toString())
                .put("type", entry.type);
        if (!entry.game.isEmpty()) {
            line.put("game", entry.game);
        }
        if (entry.pid != 0) {
            line.put("pid", unsigned(entry.pid));
        }
        if (!entry.operator.isEmpty()) {
            line.put("operator", entry.operator);
        }
        if (entry.lobby != 0) {
            line.put("lobby", entry.lobby);
        }
        if (withOthers && entry.type.equals(HistoryEntry.JOINED)) {
            participants(entry)
                    .limit(MAX_NAMES)
                    .map(HistoryTable::unsigned)
                    .forEach(line.putArray("participants")::add);
            joinedLater(entry).limit(MAX_NAMES).map(HistoryTable::unsigned).forEach(line.putArray("joined_later")::add);
        }
        try {
            ControlProtocol.MAPPER
                    .readTree(entry.details)
                    .properties()
                    .forEach(detail -> line.putIfAbsent(detail.getKey(), detail.getValue()));
        } catch (JsonProcessingException e) {
            line.put("details", entry.details);
        }
        return line;
    }

    /** Those whose last entry before this one is a join, in the order of joining. */
    private Stream<Long> participants(Stored join) {
        Set<Long> seen = new HashSet<>(Set.of(join.pid));
        return ofLobby(join, "id < ? ORDER BY id DESC")
                .filter(entry -> seen.add(entry.pid) && entry.type.equals(HistoryEntry.JOINED))
                .sorted(Comparator.comparingLong(Stored::id))
                .map(Stored::pid);
    }

    private Stream<Long> joinedLater(Stored join) {
        return ofLobby(join, "id > ? ORDER BY id")
                .takeWhile(entry -> entry.pid != join.pid)
                .filter(entry -> entry.type.equals(HistoryEntry.JOINED))
                .map(Stored::pid)
                .distinct();
    }

    private Stream<Stored> ofLobby(Stored join, String range) {
        return sql
                .query(
                        SELECT + "lobby = ? AND lobby <> 0 AND game = ? AND " + range + " LIMIT " + LOBBY_ENTRIES,
                        join.lobby,
                        join.game,
                        join.id)
                .list(Stored.class)
                .stream();
    }

    private int deleteOldest(long beforeId, long count) {
        return count <= 0
                ? 0
                : sql.update(
                        "DELETE FROM nexq_events WHERE id IN (SELECT id FROM nexq_events WHERE id < ? ORDER BY id LIMIT ?)",
                        beforeId,
                        count);
    }

    private long firstKeptId() {
        return HistoryEntry.firstIdAt(now.minus(config.keep()));
    }

    /** Returns the number of entries, which is kept because counting them would take as long as the history is. */
    private long lock() {
        sql.lock("nexq_events");
        return sql.query("SELECT events FROM nexq_state").one(long.class);
    }

    private void setCount(long count) {
        sql.update("UPDATE nexq_state SET events = ? WHERE events <> ?", count, count);
    }

    private static BigInteger unsigned(long pid) {
        return new BigInteger(Long.toUnsignedString(pid));
    }
}
