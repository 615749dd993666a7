package org.nexq.plugins.datastore;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.nexq.api.Call;
import org.nexq.api.Endpoint;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.DateTime;
import org.nexq.model.ResultCode;
import org.nexq.model.Secret;
import org.nexq.model.U64;

/** The methods that rate objects, and read and reset their ratings. */
@Protocol(
        id = DataStorePlugin.PROTOCOL,
        name = "DataStore",
        endpoints = {Endpoint.SECURE, Endpoint.HPP},
        restartable = true)
record RatingMethods(ObjectTable objects, Permissions permissions, Quota quota, Ratings ratings, Posts posts) {
    @Method(15)
    RatingInfo rateObject(Call call, RatingTarget target, RateParam param, boolean fetchRatings) {
        quota.beginWrite(call);
        return rate(call, target, param, fetchRatings);
    }

    @Method(40)
    BatchReplies.Ratings rateObjects(
            Call call,
            List<RatingTarget> targets,
            List<RateParam> params,
            boolean transactional,
            boolean fetchRatings) {
        List<RateParam> each = Batch.parametersFor(targets, params);
        quota.beginWrites(call, targets);
        Batch<RatingInfo> batch = Batch.run(
                targets, transactional, RatingInfo.NONE, i -> rate(call, targets.get(i), each.get(i), fetchRatings));
        return new BatchReplies.Ratings(batch.values(), batch.results());
    }

    @Method(43)
    RatingInfo rateObjectWithPosting(
            Call call, RatingTarget target, RateParam param, PostParam post, boolean fetchRatings) {
        return rateObjectsWithPosting(call, List.of(target), List.of(param), List.of(post), true, fetchRatings)
                .values()
                .get(0);
    }

    @Method(44)
    BatchReplies.Ratings rateObjectsWithPosting(
            Call call,
            List<RatingTarget> targets,
            List<RateParam> params,
            List<PostParam> postParams,
            boolean transactional,
            boolean fetchRatings) {
        List<RateParam> eachRating = Batch.parametersFor(targets, params);
        List<PostParam> eachPost = Batch.parametersFor(targets, postParams);
        quota.beginWrites(call, targets);
        Batch<RatingInfo> batch = Batch.run(targets, transactional, RatingInfo.NONE, i -> {
            List<RatingInfo> result = new ArrayList<>();
            objects.context().atomically(() -> {
                if (!objects.isTaken(targets.get(i).dataId())) {
                    posts.postMetaBinary(
                            call.caller().pid(), OptionalLong.of(targets.get(i).dataId()), eachPost.get(i));
                }
                result.add(rate(call, targets.get(i), eachRating.get(i), fetchRatings));
            });
            return result.get(0);
        });
        return new BatchReplies.Ratings(batch.values(), batch.results());
    }

    @Method(16)
    RatingInfo getRating(Call call, RatingTarget target, @Secret @U64 long accessPassword) {
        return ratings.get(
                permissions
                        .readable(call.caller().pid(), target.dataId(), accessPassword)
                        .id(),
                slotOf(target));
    }

    @Method(17)
    BatchReplies.AllRatings getRatings(Call call, List<@U64 Long> dataIds, @Secret @U64 long accessPassword) {
        Batch<List<SlotRating>> batch = Batch.run(
                dataIds,
                false,
                List.of(),
                i -> all(permissions.readable(call.caller().pid(), dataIds.get(i), accessPassword)));
        return new BatchReplies.AllRatings(batch.values(), batch.results());
    }

    @Method(23)
    RatingWithLog getRatingWithLog(Call call, RatingTarget target, @Secret @U64 long accessPassword) {
        long pid = call.caller().pid();
        return new RatingWithLog(
                getRating(call, target, accessPassword),
                ratings.rater(target.dataId(), target.slot(), pid)
                        .map(own -> new RatingWithLog.Log(
                                true,
                                pid,
                                own.lastValue(),
                                own.lockedUntil().equals(Instant.EPOCH)
                                        ? DateTime.NEVER
                                        : DateTime.of(own.lockedUntil())))
                        .orElse(new RatingWithLog.Log(false, pid, 0, DateTime.NEVER)));
    }

    @Method(18)
    void resetRating(Call call, RatingTarget target, @Secret @U64 long updatePassword) {
        quota.beginWrite(call);
        ratings.reset(
                permissions
                        .updatable(call.caller().pid(), target.dataId(), updatePassword)
                        .id(),
                slotOf(target));
    }

    @Method(19)
    List<ResultCode> resetRatings(Call call, List<@U64 Long> dataIds, boolean transactional) {
        quota.beginWrites(call, dataIds);
        return Batch.results(
                dataIds,
                transactional,
                i -> all(permissions.updatable(call.caller().pid(), dataIds.get(i), 0))
                        .forEach(slot -> ratings.reset(dataIds.get(i), slot.slot())));
    }

    private RatingInfo rate(Call call, RatingTarget target, RateParam param, boolean fetch) {
        long pid = call.caller().pid();
        RatingInfo after = ratings.rate(
                pid, permissions.readable(pid, target.dataId(), param.accessPassword()), slotOf(target), param.value());
        return fetch ? after : RatingInfo.NONE;
    }

    private List<SlotRating> all(StoredObject object) {
        return objects.describe(object, MetaInfo.RATINGS).ratings();
    }

    private static int slotOf(RatingTarget target) {
        Limits.requireSlot(target.slot(), Ratings.PLAYERS_SLOTS);
        return target.slot();
    }
}
