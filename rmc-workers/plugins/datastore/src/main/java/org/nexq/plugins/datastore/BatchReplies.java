package org.nexq.plugins.datastore;

import java.util.List;
import org.nexq.model.Inline;
import org.nexq.model.ResultCode;

/** The replies of methods that take a batch: a value and a result for each item. The value of a failure is zeroed. */
public final class BatchReplies {
    private BatchReplies() {}

    /** Of GetMetas and GetMetasMultipleParam. */
    @Inline
    public record Metas(List<MetaInfo> values, List<ResultCode> results) {}

    /** Of GetObjectInfos. */
    @Inline
    public record Files(List<GetInfo> values, List<ResultCode> results) {}

    /** Of GetPersistenceInfos. */
    @Inline
    public record Slots(List<PersistenceInfo> values, List<ResultCode> results) {}

    /** Of GetPasswordInfos. */
    @Inline
    public record Passwords(List<PasswordInfo> values, List<ResultCode> results) {}

    /** Of RateObjects and RateObjectsWithPosting. */
    @Inline
    public record Ratings(List<RatingInfo> values, List<ResultCode> results) {}

    /** Of GetRatings. */
    @Inline
    public record AllRatings(List<List<SlotRating>> values, List<ResultCode> results) {}
}
