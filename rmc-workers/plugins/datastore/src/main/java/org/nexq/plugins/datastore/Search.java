package org.nexq.plugins.datastore;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.nexq.api.store.SqlDialect;

/**
 * Runs a search with a bounded amount of work, whatever its conditions. A database's planner cannot promise that, so each
 * query here reads one index, and tests each of its objects by primary key.
 *
 * <p>A round has a budget of objects. If some condition's index has no more than that, all of those are tested and sorted.
 * If not, that many are tested in the search's order, and the next round has twice the budget. If some condition's index has at most
 * {@link #MAX_SIEVE} objects, it is the <em>sieve</em>: an object that is not in it is skipped without being read.
 */
record Search(ObjectTable objects, Permissions permissions) {
    private static final int FIRST_BUDGET = 1000;
    private static final int LAST_BUDGET = 64_000;
    private static final int MAX_SIEVE = 16_000;
    private static final long RANDOM_OFFSET = 0xFFFF_FFFFL;

    private static final int EXACT = 0;
    private static final int AT_LEAST = 1;
    private static final int NOT_COUNTED = 3;

    /** The first matches in order, and whether there are no others. */
    private record Matches(List<Long> ids, boolean all) {}

    SearchResult run(long pid, SearchParam search) {
        Limits.require(search.range().size() <= Limits.BATCH, "a page has up to 100 objects");
        var filter = new SearchFilter(pid, search, objects.expiredAt(), () -> permissions.friendsOf(pid));
        SearchOrder order = SearchOrder.of(search);
        if (objects.context().sql().dialect() == SqlDialect.POSTGRESQL) {
            objects.query(
                            "SELECT set_config(name, 'off', true) FROM unnest(ARRAY['jit', 'enable_seqscan', 'enable_bitmapscan']) AS name")
                    .list(String.class);
        }
        boolean random = search.range().offset() == RANDOM_OFFSET;
        long offset = random ? 0 : search.range().offset();
        Matches matches = random
                ? sample(filter, search)
                : find(filter, order, offset + search.range().size() + 1);
        List<Long> page =
                matches.ids.stream().skip(offset).limit(search.range().size()).toList();
        List<StoredObject> found =
                objects.query(StoredObject.SELECT + "id IN (?)", page).list(StoredObject.class).stream()
                        .filter(object -> permissions.passesFriendCheck(pid, object, object.access()))
                        .sorted(Comparator.comparingInt(object -> page.indexOf(object.id())))
                        .toList();
        List<MetaInfo> described = objects.describe(found, search.resultOptions());
        return search.countTotal()
                ? new SearchResult(
                        matches.ids.size() - (page.size() - found.size()), described, matches.all ? EXACT : AT_LEAST)
                : new SearchResult(0, described, NOT_COUNTED);
    }

    private Matches find(SearchFilter filter, SearchOrder order, long wanted) {
        SqlFragment isMatch = SqlFragment.format(
                "(SELECT %s AND %s FROM datastore_objects o WHERE o.id = d.id)", filter.condition(), order.holds());
        List<SqlFragment> indexes = new ArrayList<>(filter.indexes);
        indexes.add(order.rows());
        Optional<SqlFragment> small = firstWithin(indexes, FIRST_BUDGET);
        if (small.isPresent()) {
            return sortAll(small.get(), FIRST_BUDGET, isMatch, order);
        }
        Optional<SqlFragment> sieve = firstWithin(filter.indexes, MAX_SIEVE);
        SqlFragment passes = sieve.map(index -> SqlFragment.format(
                        "CASE WHEN d.id IN (SELECT id FROM (%s LIMIT " + MAX_SIEVE + ") i) THEN %s ELSE FALSE END",
                        index,
                        isMatch))
                .orElse(isMatch);
        List<Long> ids = new ArrayList<>();
        int walked = 0;
        for (int budget = FIRST_BUDGET; budget <= LAST_BUDGET && ids.size() < wanted; budget *= 2) {
            small = budget == FIRST_BUDGET || sieve.isPresent() ? Optional.empty() : firstWithin(indexes, budget);
            if (small.isPresent()) {
                return sortAll(small.get(), budget, isMatch, order);
            }
            ids.addAll(ids(SqlFragment.format(
                    "SELECT id FROM (%s" + order.orderBy() + " LIMIT " + budget + " OFFSET " + walked + ") d WHERE %s"
                            + order.orderBy() + " LIMIT %s",
                    order.rows(),
                    passes,
                    SqlFragment.of("?", wanted - ids.size()))));
            walked += budget;
        }
        return ids.size() < wanted && sieve.isPresent()
                ? sortAll(sieve.get(), MAX_SIEVE, isMatch, order)
                : new Matches(ids, false);
    }

    private Matches sortAll(SqlFragment index, int size, SqlFragment isMatch, SearchOrder order) {
        return new Matches(
                ids(SqlFragment.format(
                        "SELECT id FROM (SELECT id, %s AS sort_key FROM (SELECT DISTINCT id FROM (%s LIMIT " + size
                                + ") i) d WHERE %s LIMIT " + size + ") m WHERE sort_key IS NOT NULL" + order.orderBy(),
                        order.keyOf(),
                        index,
                        isMatch)),
                true);
    }

    /** Takes the matches that follow a random id, and if those are too few, the first ones. */
    private Matches sample(SearchFilter filter, SearchParam search) {
        SearchOrder byId = SearchOrder.of(search.withOrder(0, false));
        Matches matches = find(filter, byId, Limits.BATCH);
        List<Long> ids = new ArrayList<>(matches.ids);
        if (!matches.all && !ids.isEmpty()) {
            long end = objects.query("SELECT next_id FROM datastore_ids").one(long.class);
            long pivot = ThreadLocalRandom.current().nextLong(Math.min(Math.max(0, ids.get(0)), end - 1), end);
            List<Long> following = find(filter, byId.within(SqlFragment.of("id >= ?", pivot)), Limits.BATCH).ids;
            ids = new ArrayList<>(Stream.concat(following.stream(), ids.stream())
                    .distinct()
                    .limit(Math.max(Limits.BATCH, following.size()))
                    .toList());
        }
        Collections.shuffle(ids);
        return new Matches(ids, matches.all);
    }

    private Optional<SqlFragment> firstWithin(List<SqlFragment> indexes, int budget) {
        return indexes.stream()
                .filter(index -> ids(SqlFragment.format("SELECT id FROM (%s LIMIT 1 OFFSET " + budget + ") i", index))
                        .isEmpty())
                .findFirst();
    }

    private List<Long> ids(SqlFragment query) {
        return objects.query(query.sql(), query.arguments().toArray()).list(Long.class);
    }
}
