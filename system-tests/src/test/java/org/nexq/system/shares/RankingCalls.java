package org.nexq.system.shares;

import java.util.List;
import org.nexq.client.NexClient;
import org.nexq.model.Codec;
import org.nexq.model.DateTime;
import org.nexq.model.Inline;
import org.nexq.model.Pid;
import org.nexq.model.U32;
import org.nexq.model.U64;
import org.nexq.model.U8;

/** Calls of the {@code ranking} plugin, as the {@code wiiu} preset has them. A refusal throws a {@code NexException}. */
public final class RankingCalls {
    private static final int PROTOCOL = 112;
    private static final int DESCENDING = 1;
    private static final int ALWAYS_UPDATE = 1;
    private static final int NO_GROUP = 255;
    private static final int ALL_GROUPS_AND_PARAM = 0x1F;

    public record Rank(
            @Pid long pid,
            @U64 long uniqueId,
            @U32 long rank,
            @U32 long category,
            @U32 long score,
            byte[] groups,
            @U64 long param,
            byte[] commonData) {}

    record Page(List<Rank> ranks, @U32 long total, DateTime since) {}

    record Score(
            @U32 long category,
            @U32 long score,
            @U8 int order,
            @U8 int updateMode,
            byte[] groups,
            @U64 long param) {}

    record OrderParam(
            @U8 int ties,
            @U8 int groupIndex,
            @U8 int groupValue,
            @U8 int timeScope,
            @U32 long offset,
            @U8 int length) {}

    record Attributes(@U8 int flags, byte[] groups, @U64 long param) {}

    @Inline
    record UploadScore(Score score, @U64 long uniqueId) {}

    @Inline
    record GetRanking(
            @U8 int mode,
            @U32 long category,
            OrderParam param,
            @U64 long uniqueId,
            @Pid long pid) {}

    @Inline
    record ChangeAllAttributes(Attributes attributes, @U64 long uniqueId) {}

    private RankingCalls() {}

    /** Uploads a score in two groups. Higher is better, and it always replaces the player's last one. */
    public static void upload(NexClient client, long category, long score, long uniqueId) {
        var request = new UploadScore(new Score(category, score, DESCENDING, ALWAYS_UPDATE, new byte[2], 0), uniqueId);
        client.call(PROTOCOL, 1, Codec.of(UploadScore.class).encode(request, client.encoding(PROTOCOL)));
    }

    /** A category without scores is {@code Ranking::NotFound}. */
    public static List<Rank> topTen(NexClient client, long category) {
        var request = new GetRanking(0, category, new OrderParam(0, NO_GROUP, 0, 2, 0, 10), 0, 0);
        byte[] reply = client.call(PROTOCOL, 9, Codec.of(GetRanking.class).encode(request, client.encoding(PROTOCOL)));
        return Codec.of(Page.class).decode(reply, client.encoding(PROTOCOL)).ranks();
    }

    /** Sets all four groups and the param to the value. One that differs from the last causes the most work. */
    public static void changeAllAttributes(NexClient client, int value, long uniqueId) {
        byte group = (byte) value;
        var attributes = new Attributes(ALL_GROUPS_AND_PARAM, new byte[] {group, group, group, group}, value);
        var request = new ChangeAllAttributes(attributes, uniqueId);
        client.call(PROTOCOL, 8, Codec.of(ChangeAllAttributes.class).encode(request, client.encoding(PROTOCOL)));
    }
}
