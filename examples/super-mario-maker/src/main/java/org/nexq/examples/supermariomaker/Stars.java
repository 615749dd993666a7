package org.nexq.examples.supermariomaker;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.Inline;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;
import org.nexq.model.ResultRange;
import org.nexq.model.Revision;
import org.nexq.model.U16;
import org.nexq.model.U32;
import org.nexq.model.U64;
import org.nexq.model.U8;
import org.nexq.plugins.datastore.DataStore;
import org.nexq.plugins.datastore.MetaInfo;
import org.nexq.plugins.datastore.RatingInfo;
import org.nexq.plugins.datastore.RatingRules;
import org.nexq.plugins.datastore.SearchParam;

/** The game's custom ranking 0, which counts a course's stars. They are kept in a rating slot that only plugins can reach. */
@Protocol(id = 115, name = "DataStore")
record Stars(Context context) {
    private static final int SLOT = 16;

    /** Once for each player, and not for their own course. */
    private static final RatingRules RULES = new RatingRules(0x10, 0, 3, 0, 0, 0, (byte) 0, (short) 0);

    record Rate(
            @U64 long dataId,
            @U32 long ranking,
            @U32 long score,
            @U16 int period) {}

    /** The game can narrow a ranking by another rating slot, which this example does not do. */
    record Condition(
            byte slot,
            int min,
            int max,
            @Revision(1) int minCount,
            @Revision(1) int maxCount) {}

    record Best(@U32 long ranking, Condition condition, @U8 int resultOptions, ResultRange range) {}

    record ByIds(
            @U32 long ranking,
            @Max(100) List<@U64 Long> dataIds,
            @U8 int resultOptions) {}

    record Ranked(@U32 long order, @U32 long score, MetaInfo course) {}

    @Inline
    record Ranking(List<Ranked> courses, List<ResultCode> results) {}

    /** A star counts as one, whatever score the player sends. */
    @Method(48)
    void rateCustomRanking(Call call, @Max(100) List<Rate> rates) {
        for (Rate rate : rates) {
            requireStars(rate.ranking);
            store().addRatingSlot(rate.dataId, SLOT, RULES);
            store().rate(call.caller().pid(), rate.dataId, SLOT, 1);
        }
    }

    @Method(49)
    Ranking getCustomRanking(Call call, Best param) {
        requireStars(param.ranking);
        SearchParam search = SearchParam.ofPublic()
                .withOrder(SearchParam.byTotal(SLOT), true)
                .withPage(param.range, param.resultOptions);
        List<Ranked> courses = new ArrayList<>();
        for (MetaInfo course : store().search(call.caller().pid(), search).objects()) {
            courses.add(ranked(call, param.range.offset() + courses.size() + 1, course));
        }
        return new Ranking(courses, Collections.nCopies(courses.size(), ResultCode.SUCCESS));
    }

    @Method(50)
    Ranking getCustomRankingByDataId(Call call, ByIds param) {
        requireStars(param.ranking);
        Ranking reply = new Ranking(new ArrayList<>(), new ArrayList<>());
        for (long id : param.dataIds) {
            try {
                reply.courses.add(ranked(call, 0, store().getMeta(call.caller().pid(), id, param.resultOptions)));
                reply.results.add(ResultCode.SUCCESS);
            } catch (NexException refused) {
                reply.results.add(refused.result());
            }
        }
        return reply;
    }

    private Ranked ranked(Call call, long order, MetaInfo course) {
        return new Ranked(
                order,
                store().getRating(call.caller().pid(), course.dataId(), SLOT)
                        .map(RatingInfo::total)
                        .orElse(0L),
                course);
    }

    private DataStore store() {
        return context.hook(DataStore.class).orElseThrow();
    }

    private static void requireStars(long ranking) {
        if (ranking != 0) {
            throw new NexException(ResultCode.CORE_NOT_IMPLEMENTED, "this example has only the ranking by stars");
        }
    }
}
