package org.nexq.plugins.ranking;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.nexq.api.Context;
import org.nexq.api.Import;
import org.nexq.api.store.LeaderboardTables;
import org.nexq.api.store.Row;
import org.nexq.api.store.Sql;

/** Takes scores and common data from nex-go. What a player already has here is kept. */
record RankingImport(Context context, CategoryOrders orders, Import source) {
    private record Key(long pid, long uniqueId) {
        @Override
        public String toString() {
            return "pid=" + Long.toUnsignedString(pid) + " unique_id=" + Long.toUnsignedString(uniqueId);
        }
    }

    private record CommonData(Key key, byte[] data) {}

    void run() {
        SourceTables tables = new SourceTables(source, orders.decided());
        tables.scores().forEach(query -> source.copy(query.table(), query.sql(), this::readScore, this::writeScores));
        tables.commonData()
                .forEach(query -> source.copy(query.table(), query.sql(), this::readCommonData, this::writeCommonData));
    }

    private Score readScore(Row row) {
        long category = unsigned32(row, "category");
        byte[] groups = Objects.requireNonNullElse(row.get("groups", byte[].class), new byte[0]);
        Boolean ascending = row.get("ascending", Boolean.class);
        Order order =
                ascending == null ? orders.configured().get(category) : ascending ? Order.ASCENDING : Order.DESCENDING;
        if (groups.length > Score.MAX_GROUPS) {
            throw new IllegalArgumentException("it has more than " + Score.MAX_GROUPS + " groups");
        } else if (order == null) {
            throw new IllegalArgumentException("its category has no order; give one in settings.ranking.orders");
        }
        return new Score(
                0,
                pid(row),
                row.getLong("unique_id"),
                category,
                unsigned32(row, "score"),
                order,
                groups,
                Objects.requireNonNullElse(row.get("param", Long.class), 0L),
                Instant.ofEpochMilli(Objects.requireNonNullElse(row.get("updated_ms", Long.class), 0L)));
    }

    private int writeScores(List<Score> scores) {
        Sql sql = context.sql();
        List<List<Object>> fresh = new ArrayList<>();
        scores.stream()
                .collect(Collectors.groupingBy(Score::category, TreeMap::new, Collectors.toList()))
                .forEach((category, own) -> {
                    Locks.category(sql, category);
                    Order order = orders.forImport(sql, category, own.get(0).order());
                    Map<Key, Long> present = new HashMap<>();
                    sql.query(
                                    Score.SELECT + "category = ? AND pid IN (?)",
                                    category,
                                    own.stream().map(Score::pid).toList())
                            .list(Score.class)
                            .forEach(score -> present.put(new Key(score.pid(), score.uniqueId()), score.value()));
                    for (Score score : own) {
                        Key key = new Key(score.pid(), score.uniqueId());
                        Long value = present.putIfAbsent(key, score.value());
                        if (value == null) {
                            fresh.add(List.of(
                                    score.pid(),
                                    score.uniqueId(),
                                    category,
                                    score.value(),
                                    order,
                                    score.groups(),
                                    score.param(),
                                    score.updated()));
                        } else if (value != score.value()) {
                            source.reject(
                                    key + " category=" + category + " score=" + score.value(),
                                    "the player already has the score " + value + " here");
                        }
                    }
                });
        if (!fresh.isEmpty()) {
            LeaderboardTables.Update update = Boards.TABLES.update();
            sql.query(
                            "INSERT INTO ranking_scores (pid, unique_id, category, score, sort_order, group_values, param, updated) VALUES "
                                    + String.join(", ", Collections.nCopies(fresh.size(), "(?)")) + " RETURNING "
                                    + Score.COLUMNS,
                            fresh.toArray())
                    .list(Score.class)
                    .forEach(score -> score.addTo(update));
            update.write(sql);
        }
        return fresh.size();
    }

    private CommonData readCommonData(Row row) {
        byte[] data = row.getBytes("data");
        if (data.length > Uploads.MAX_COMMON_DATA) {
            throw new IllegalArgumentException("it has more than " + Uploads.MAX_COMMON_DATA + " bytes");
        }
        return new CommonData(new Key(pid(row), row.getLong("unique_id")), data);
    }

    private int writeCommonData(List<CommonData> rows) {
        Map<Key, byte[]> present = new HashMap<>();
        context.sql()
                .query(
                        "SELECT pid, unique_id, data FROM ranking_common_data WHERE pid IN (?)",
                        rows.stream().map(row -> row.key.pid).toList())
                .list(CommonData.class)
                .forEach(row -> present.put(row.key, row.data));
        List<List<Object>> fresh = new ArrayList<>();
        for (CommonData row : rows) {
            byte[] data = present.putIfAbsent(row.key, row.data);
            if (data == null) {
                fresh.add(List.of(row.key.pid, row.key.uniqueId, row.data));
            } else if (!Arrays.equals(data, row.data)) {
                source.reject(row.key.toString(), "the player already has other common data here");
            }
        }
        context.sql().batch("INSERT INTO ranking_common_data VALUES (?, ?, ?) ON CONFLICT DO NOTHING", fresh);
        return fresh.size();
    }

    /** A pid that does not fit the game's would fail every page that it is on. */
    private long pid(Row row) {
        long pid = context.game().encoding().pidSize() == Integer.BYTES ? unsigned32(row, "pid") : row.getLong("pid");
        if (pid == 0) {
            throw new IllegalArgumentException("no player has the pid 0");
        }
        return pid;
    }

    private static long unsigned32(Row row, String column) {
        long value = row.getLong(column);
        if (value >>> Integer.SIZE != 0) {
            throw new IllegalArgumentException(column + " is not from 0 to 4294967295");
        }
        return value;
    }
}
