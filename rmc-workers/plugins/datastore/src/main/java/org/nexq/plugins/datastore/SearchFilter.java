package org.nexq.plugins.datastore;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.nexq.model.DateTime;

/** What a search asks of an object, and the indexes that each hold all objects which may match. */
final class SearchFilter {
    private static final int MAX_TYPES = 100;
    private static final String IDS = "SELECT id FROM datastore_objects WHERE %s";
    private static final String READERS =
            "SELECT data_id AS id FROM datastore_recipients WHERE kind = 'READ' AND pid IN (?)";

    /** Each selects a column {@code id} from one index. */
    final List<SqlFragment> indexes = new ArrayList<>();

    private final List<SqlFragment> conditions = new ArrayList<>();
    private final long pid;
    private final Supplier<Set<Long>> friends;

    SearchFilter(long pid, SearchParam search, Instant expiredAt, Supplier<Set<Long>> friends) {
        this.pid = pid;
        this.friends = friends;
        Limits.requireBatch(search.ownerIds());
        Limits.requireBatch(search.recipients());
        List<String> tags = search.tags().stream().distinct().toList();
        Limits.requireTags(tags);
        Limits.require(search.dataTypes().size() <= MAX_TYPES, "there are over 100 types");
        where("complete AND expires > ?", expiredAt);
        target(search.target());
        owners(search.ownerType(), search.ownerIds());
        if (search.referDataId() != 0) {
            indexed(SqlFragment.of("refer_id = ? AND refer_id <> 0", search.referDataId()));
        }
        if (!types(search).isEmpty()) {
            indexed(SqlFragment.of("data_type IN (?)", types(search)));
        }
        between("created", search.createdAfter(), search.createdBefore()).ifPresent(this::indexed);
        between("updated", search.updatedAfter(), search.updatedBefore()).ifPresent(this::indexed);
        if (!search.recipients().isEmpty()) {
            conditions.add(lists(search.recipients()));
            indexes.add(SqlFragment.of(READERS, search.recipients()));
        }
        for (String tag : tags) {
            where("(SELECT 1 FROM datastore_tags WHERE data_id = o.id AND tag = ?) IS NOT NULL", tag);
            indexes.add(SqlFragment.of("SELECT data_id AS id FROM datastore_tags WHERE tag = ?", tag));
        }
    }

    /** The list of types, where a game sends one, stands in place of the single type. Empty is any. */
    static List<Integer> types(SearchParam search) {
        List<Integer> types = search.dataTypes().isEmpty() ? List.of(search.dataType()) : search.dataTypes();
        return types.contains(SearchParam.ANY_TYPE) ? List.of() : types;
    }

    /** Both ends count, to the second. */
    static Optional<SqlFragment> between(String column, DateTime after, DateTime before) {
        Optional<Instant> from = after.toInstant().filter(time -> time.isBefore(StoredObject.FOREVER));
        Optional<Instant> to = before.toInstant().filter(time -> time.isBefore(StoredObject.FOREVER));
        return from.isEmpty() && to.isEmpty()
                ? Optional.empty()
                : Optional.of(SqlFragment.of(
                        column + " >= ? AND " + column + " < ?",
                        from.orElse(Instant.EPOCH),
                        to.orElse(StoredObject.FOREVER).plusSeconds(1)));
    }

    /** Whether the object {@code o} matches. */
    SqlFragment condition() {
        return SqlFragment.allOf(conditions);
    }

    private void target(int target) {
        switch (target) {
            case 1 -> where("status = 0 AND access = 'PUBLIC'");
            case 2 -> mine("status = 0 AND access = 'FRIENDS'");
            case 3 -> mine("status = 0 AND access = 'LISTED'");
            case 4 -> mine("status = 0 AND access = 'LISTED_FRIENDS'");
            case 5 -> mine("status = 0 AND access NOT IN ('PUBLIC', 'PRIVATE')");
            case 6 -> received(true, false);
            case 7 -> received(false, true);
            case 8 -> received(true, true);
            case 9 -> mine("status = 0 AND access = 'PRIVATE'");
            case 10 -> mine("status = 0");
            case 11 ->
                where("status = 0 AND access = 'PUBLIC' AND owner <> ? AND NOT owner IN (?)", pid, friends.get());
            case 12 -> mine("status = " + StoredObject.PENDING);
            case 13 -> mine("status = " + StoredObject.REJECTED);
            case 14 -> mine("TRUE");
            default -> throw Refusal.INVALID_ARGUMENT.because("the search target is unknown");
        }
    }

    private void mine(String condition) {
        where(condition);
        indexed(SqlFragment.of("owner = ?", pid));
    }

    private void received(boolean forFriends, boolean listingMe) {
        Set<Long> own = friends.get();
        SqlFragment ofFriends = SqlFragment.of("owner IN (?)", forFriends ? own : Set.of());
        List<Long> listed = listingMe ? List.of(pid) : List.of();
        conditions.add(SqlFragment.format(
                "status = 0 AND ((access = 'FRIENDS' AND %s) OR ((access = 'LISTED' OR (access = 'LISTED_FRIENDS' AND %s)) AND %s))",
                ofFriends, SqlFragment.of("owner IN (?)", own), lists(listed)));
        indexes.add(SqlFragment.format(IDS + " UNION ALL %s", ofFriends, SqlFragment.of(READERS, listed)));
    }

    private void owners(int type, List<Long> owners) {
        Limits.require(type <= 2, "the owner type is unknown");
        if (type == 2) {
            where("NOT owner IN (?)", owners);
        } else if (!owners.isEmpty()) {
            indexed(SqlFragment.of("owner IN (?)", owners));
        }
        if (type == 1) {
            indexed(SqlFragment.of("owner IN (?)", friends.get()));
        }
    }

    private static SqlFragment lists(List<Long> pids) {
        return SqlFragment.of(
                "(SELECT 1 FROM datastore_recipients WHERE data_id = o.id AND kind = 'READ' AND pid + 0 IN (?) LIMIT 1) IS NOT NULL",
                pids);
    }

    private void where(String condition, Object... arguments) {
        conditions.add(SqlFragment.of(condition, arguments));
    }

    private void indexed(SqlFragment condition) {
        conditions.add(condition);
        indexes.add(SqlFragment.format(IDS, condition));
    }
}
