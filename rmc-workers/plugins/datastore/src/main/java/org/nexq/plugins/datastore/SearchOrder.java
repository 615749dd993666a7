package org.nexq.plugins.datastore;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The index that has objects in a search's order.
 *
 * @param rows selects the columns {@code id} and {@code sort_key} from it, and ends in a WHERE clause
 * @param keyOf gives the key of the object {@code d.id}, or NULL if the order leaves it out
 * @param holds whether the object {@code o} has enough ratings
 */
record SearchOrder(SqlFragment rows, SqlFragment keyOf, SqlFragment holds, boolean descending) {
    private static final Map<Integer, String> COLUMNS =
            Map.of(0, "id", 1, "size", 2, "name", 3, "data_type", 5, "created", 6, "updated");

    static SearchOrder of(SearchParam search) {
        int number = search.orderColumn();
        if (number >= SearchParam.TOTALS && number < SearchParam.AVERAGES + Ratings.ALL_SLOTS) {
            return byRating(search, number < SearchParam.AVERAGES ? "total" : "average", number % Ratings.ALL_SLOTS);
        }
        String column = COLUMNS.get(number);
        if (column == null) {
            throw Refusal.INVALID_ARGUMENT.because("the order is unknown");
        }
        // These conditions shorten the part of the index to read. The filter has them too.
        List<SqlFragment> range = new ArrayList<>();
        List<Integer> types = SearchFilter.types(search);
        if (types.size() == 1 && List.of("id", "data_type", "created").contains(column)) {
            range.add(SqlFragment.of("data_type = ?", types.get(0)));
        }
        if (column.equals("created")) {
            SearchFilter.between(column, search.createdAfter(), search.createdBefore())
                    .ifPresent(range::add);
        } else if (column.equals("updated")) {
            SearchFilter.between(column, search.updatedAfter(), search.updatedBefore())
                    .ifPresent(range::add);
        }
        return new SearchOrder(
                SqlFragment.format(
                        "SELECT id, " + column + " AS sort_key FROM datastore_objects WHERE %s",
                        SqlFragment.allOf(range)),
                SqlFragment.of(
                        column.equals("id")
                                ? "d.id"
                                : "(SELECT " + column + " FROM datastore_objects WHERE id = d.id)"),
                SqlFragment.of("TRUE"),
                search.descending());
    }

    /** The same order for a part of the index. */
    SearchOrder within(SqlFragment condition) {
        return new SearchOrder(SqlFragment.format("%s AND %s", rows, condition), keyOf, holds, descending);
    }

    String orderBy() {
        return descending ? " ORDER BY sort_key DESC, id DESC" : " ORDER BY sort_key, id";
    }

    private static SearchOrder byRating(SearchParam search, String column, int slot) {
        String table = " FROM datastore_ratings WHERE slot = " + slot;
        return new SearchOrder(
                SqlFragment.of("SELECT data_id AS id, " + column + " AS sort_key" + table),
                SqlFragment.of("(SELECT " + column + table + " AND data_id = d.id)"),
                search.minRatingCount() == 0
                        ? SqlFragment.of("TRUE")
                        : SqlFragment.of(
                                "(SELECT rating_count" + table + " AND data_id = o.id) >= ?", search.minRatingCount()),
                search.descending());
    }
}
