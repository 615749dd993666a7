package org.nexq.plugins.datastore;

import java.util.List;
import org.nexq.model.CodedBy;
import org.nexq.model.DateTime;
import org.nexq.model.ResultRange;

/**
 * A search. Every condition that is set must hold. A time that is no date, or is {@link DateTime#FOREVER}, is not set.
 *
 * @param target 1 public; 2 to 5 mine for friends, for listed players, for listed friends, for any of those; 6 my friends'
 *     for friends; 7 those that list me; 8 both; 9 my private; 10 my visible; 11 public but neither mine nor my friends';
 *     12 to 14 my pending, my rejected, all mine
 * @param ownerType 0 any of {@code ownerIds}, or anybody if there are none; 1 only friends; 2 all but {@code ownerIds}
 * @param dataType 65535 for any
 * @param orderColumn 0 id, 1 size, 2 name, 3 type, 5 created, 6 updated, or as {@link #byTotal} and {@link #byAverage} give
 * @param range an offset of 2^32 - 1 asks for a random page
 * @param minRatingCount holds for the rating slot that the order names
 */
@CodedBy(SearchParamCodec.class)
public record SearchParam(
        int target,
        List<Long> ownerIds,
        int ownerType,
        List<Long> recipients,
        int dataType,
        DateTime createdAfter,
        DateTime createdBefore,
        DateTime updatedAfter,
        DateTime updatedBefore,
        long referDataId,
        List<String> tags,
        int orderColumn,
        boolean descending,
        ResultRange range,
        int resultOptions,
        long minRatingCount,
        boolean useCache,
        boolean countTotal,
        List<Integer> dataTypes) {
    static final int ANY_TYPE = 0xFFFF;
    static final int TOTALS = 64;
    static final int AVERAGES = 96;

    /** Returns a search for the first 100 public objects, to narrow with the methods below. */
    public static SearchParam ofPublic() {
        return new SearchParam(
                1,
                List.of(),
                0,
                List.of(),
                ANY_TYPE,
                DateTime.NEVER,
                DateTime.NEVER,
                DateTime.NEVER,
                DateTime.NEVER,
                0,
                List.of(),
                0,
                false,
                new ResultRange(0, Limits.BATCH),
                0,
                0,
                false,
                true,
                List.of());
    }

    /** Returns the order column for the total of a rating slot. */
    public static int byTotal(int slot) {
        return TOTALS + slot;
    }

    /** Returns the order column for the average of a rating slot. */
    public static int byAverage(int slot) {
        return AVERAGES + slot;
    }

    /** Returns this search among the objects of these players. */
    public SearchParam withOwners(List<Long> ownerIds) {
        return new SearchParam(
                target,
                ownerIds,
                ownerType,
                recipients,
                dataType,
                createdAfter,
                createdBefore,
                updatedAfter,
                updatedBefore,
                referDataId,
                tags,
                orderColumn,
                descending,
                range,
                resultOptions,
                minRatingCount,
                useCache,
                countTotal,
                dataTypes);
    }

    /** Returns this search among the objects of one type. */
    public SearchParam withDataType(int dataType) {
        return new SearchParam(
                target,
                ownerIds,
                ownerType,
                recipients,
                dataType,
                createdAfter,
                createdBefore,
                updatedAfter,
                updatedBefore,
                referDataId,
                tags,
                orderColumn,
                descending,
                range,
                resultOptions,
                minRatingCount,
                useCache,
                countTotal,
                dataTypes);
    }

    /** Returns this search among the objects that have all these tags. */
    public SearchParam withTags(List<String> tags) {
        return new SearchParam(
                target,
                ownerIds,
                ownerType,
                recipients,
                dataType,
                createdAfter,
                createdBefore,
                updatedAfter,
                updatedBefore,
                referDataId,
                tags,
                orderColumn,
                descending,
                range,
                resultOptions,
                minRatingCount,
                useCache,
                countTotal,
                dataTypes);
    }

    /** Returns this search in another order. */
    public SearchParam withOrder(int orderColumn, boolean descending) {
        return new SearchParam(
                target,
                ownerIds,
                ownerType,
                recipients,
                dataType,
                createdAfter,
                createdBefore,
                updatedAfter,
                updatedBefore,
                referDataId,
                tags,
                orderColumn,
                descending,
                range,
                resultOptions,
                minRatingCount,
                useCache,
                countTotal,
                dataTypes);
    }

    /** Returns this search for another page, with these parts of each object. */
    public SearchParam withPage(ResultRange range, int resultOptions) {
        return new SearchParam(
                target,
                ownerIds,
                ownerType,
                recipients,
                dataType,
                createdAfter,
                createdBefore,
                updatedAfter,
                updatedBefore,
                referDataId,
                tags,
                orderColumn,
                descending,
                range,
                resultOptions,
                minRatingCount,
                useCache,
                countTotal,
                dataTypes);
    }
}
