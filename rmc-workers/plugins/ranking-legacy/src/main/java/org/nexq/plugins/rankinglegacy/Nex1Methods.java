package org.nexq.plugins.rankinglegacy;

import java.util.List;
import org.nexq.api.Call;
import org.nexq.api.Endpoint;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.U32;
import org.nexq.model.U8;

/** The same methods, by their ids in NEX 1. */
@Protocol(
        id = RankingLegacyPlugin.PROTOCOL,
        name = "Ranking",
        endpoints = {Endpoint.SECURE, Endpoint.HPP},
        restartable = true)
record Nex1Methods(Uploads uploads, Rankings rankings) {
    @Method(1)
    short uploadScore(
            Call call, @U32 long uniqueId, Category category, List<@U32 Long> values, @U8 int group, @U32 long param) {
        return uploads.uploadScore(call, uniqueId, category, values, group, param);
    }

    @Method(2)
    short deleteScore(Call call, @U32 long uniqueId, Category category) {
        return uploads.deleteScore(call, uniqueId, category);
    }

    @Method(3)
    short deleteAllScore(Call call, @U32 long uniqueId) {
        return uploads.deleteAllScore(call, uniqueId);
    }

    @Method(4)
    short uploadCommonData(Call call, @U32 long uniqueId, byte[] data) {
        return uploads.uploadCommonData(call, uniqueId, data);
    }

    @Method(5)
    short deleteCommonData(Call call, @U32 long uniqueId) {
        return uploads.deleteCommonData(call, uniqueId);
    }

    @Method(6)
    short changeGroup(Call call, @U32 long uniqueId, Category category, @U8 int group) {
        return uploads.changeGroup(call, uniqueId, category, group);
    }

    @Method(7)
    short changeAllGroups(Call call, @U32 long uniqueId, @U8 int group) {
        return uploads.changeAllGroups(call, uniqueId, group);
    }

    @Method(8)
    Replies.Values getTopScore(Call call, @U32 long uniqueId, Category category) {
        return rankings.getTopScore(call, uniqueId, category);
    }

    @Method(9)
    Replies.CommonData getCommonData(Call call, @U32 long uniqueId) {
        return rankings.getCommonData(call, uniqueId);
    }

    @Method(10)
    Replies.Group getGroup(Call call, @U32 long uniqueId, Category category) {
        return rankings.getGroup(call, uniqueId, category);
    }

    @Method(11)
    Replies.Count getRank(Call call, @U32 long uniqueId, Category category, OrderParam order) {
        return rankings.getRank(call, uniqueId, category, order);
    }

    @Method(12)
    Replies.Page getScore(
            Call call, @U8 Mode mode, Category category, OrderParam order, @U32 long offset, @U8 int length) {
        return rankings.getScore(call, mode, category, order, offset, length);
    }

    @Method(13)
    Replies.Page getSelfScore(Call call, @U32 long uniqueId, Category category, OrderParam order, @U8 int length) {
        return rankings.getSelfScore(call, uniqueId, category, order, length);
    }

    @Method(14)
    Replies.Count getTotal(Call call, Category category) {
        return rankings.getTotal(call, category);
    }
}
