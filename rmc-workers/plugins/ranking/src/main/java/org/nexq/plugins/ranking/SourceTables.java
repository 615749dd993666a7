package org.nexq.plugins.ranking;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.nexq.api.Import;

/**
 * Finds the rankings in a nex-go server's database, where each game has a layout of its own. Every query for scores
 * gives them in the order of their boards, so that ties keep theirs, and gives only the one that counts of a player's
 * several.
 *
 * @param ordersHere the categories whose order this server has decided already
 */
record SourceTables(Import source, Map<Long, Order> ordersHere) {
    /** A row that will be refused must not supersede one that can be taken. */
    private static final String FITS =
            "coalesce(category BETWEEN 0 AND 4294967295 AND score BETWEEN 0 AND 4294967295 AND owner_pid <> 0 AND coalesce(length(groups), 0) <= 4, false)";

    private static final String SCORES = """
            SELECT pid, unique_id, category, score, groups, param, updated_ms, ascending FROM (
                SELECT owner_pid AS pid, %1$s AS unique_id, category, score, groups, param, %2$s AS updated_ms, %3$s AS fits, ascending,
                    row_number() OVER (PARTITION BY category, owner_pid, %1$s, %3$s ORDER BY %4$s) AS place
                FROM %5$s) AS scores
            WHERE place = 1 OR NOT fits ORDER BY category, score, updated_ms, pid
            """;

    /** The columns of a query for common data are pid, unique_id and data. */
    record Query(String table, String sql) {}

    List<Query> scores() {
        List<Query> found = new ArrayList<>();
        Map<String, String> flat = source.columns("rankings");
        if (flat.keySet().containsAll(List.of("owner_pid", "category", "score"))) {
            // With update mode 1 the newest upload counts, and otherwise the best.
            String counts = "CASE WHEN update_mode = 1 THEN 0 WHEN " + isAscending()
                    + " THEN score ELSE -score END, CASE WHEN update_mode = 1 THEN created_at END DESC NULLS LAST, created_at";
            String orders =
                    "SELECT category, count(*) FILTER (WHERE order_by = 0) >= count(*) FILTER (WHERE order_by = 1) AS ascending FROM rankings WHERE order_by IN (0, 1) GROUP BY category";
            found.add(new Query(
                    "rankings",
                    SCORES.formatted(
                            uniqueId(flat), millis(flat, "created_at"), FITS, counts, withOrders("rankings", orders))));
        }
        Map<String, String> dated = source.columns("ranking.scores");
        if (!dated.isEmpty()) {
            String updated = "coalesce(" + millis(dated, "update_date") + ", " + millis(dated, "creation_date") + ")";
            String orders =
                    "SELECT category, bool_or(golf_scoring) AS ascending FROM ranking.categories GROUP BY category";
            found.add(new Query(
                    "ranking.scores",
                    SCORES.formatted(
                            uniqueId(dated),
                            updated,
                            FITS,
                            updated + " DESC NULLS LAST",
                            withOrders("ranking.scores", orders) + " WHERE deleted IS NOT TRUE")));
        }
        return found;
    }

    List<Query> commonData() {
        List<Query> found = new ArrayList<>();
        // Where a table has no time, the row that lies last is taken for the newest.
        addCommonData(found, "rankings", "common_data", "length(common_data) > 0", "created_at DESC NULLS LAST");
        addCommonData(found, "common_datas", "common_data", "TRUE", "ctid DESC");
        addCommonData(found, "ranking.common_data", "data", "deleted IS NOT TRUE", "ctid DESC");
        return found;
    }

    private void addCommonData(List<Query> found, String table, String column, String condition, String newestFirst) {
        Map<String, String> columns = source.columns(table);
        if (columns.containsKey(column)) {
            found.add(new Query(
                    table,
                    "SELECT DISTINCT ON (1, 2) owner_pid AS pid, %s AS unique_id, %s AS data FROM %s WHERE %s ORDER BY 1, 2, %s"
                            .formatted(uniqueId(columns), column, table, condition, newestFirst)));
        }
    }

    private static String withOrders(String table, String orders) {
        return table + " LEFT JOIN (" + orders + ") AS orders USING (category)";
    }

    /** Which score is the best depends on the order that the category will have here. */
    private String isAscending() {
        return "CASE WHEN category = ANY(%s) THEN TRUE WHEN category = ANY(%s) THEN FALSE ELSE ascending END"
                .formatted(categories(Order.ASCENDING), categories(Order.DESCENDING));
    }

    private String categories(Order order) {
        return ordersHere.keySet().stream()
                .filter(category -> ordersHere.get(category) == order)
                .map(String::valueOf)
                .collect(Collectors.joining(",", "'{", "}'::bigint[]"));
    }

    private static String uniqueId(Map<String, String> columns) {
        return columns.containsKey("unique_id") ? "coalesce(unique_id, 0)" : "0::bigint";
    }

    /** A time that is a number counts nanoseconds. */
    private static String millis(Map<String, String> columns, String column) {
        boolean isDate = columns.getOrDefault(column, "").matches("timestamp.*|date");
        return (isDate ? "(extract(epoch FROM %s) * 1000)::bigint" : "(%s / 1000000)::bigint").formatted(column);
    }
}
