package org.nexq.plugins.ranking;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.nexq.api.Context;
import org.nexq.api.store.Sql;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/**
 * Decides the order of each category. An order in the config always wins. Otherwise a category follows the majority of its
 * players until {@link #SETTLED} of them agree, so that the first score cannot decide for everybody.
 */
record CategoryOrders(Context context, Map<Long, Order> configured) {
    private static final int SETTLED = 5;

    /** Enough entries to hold the settling players and all who disagree with them. */
    private static final int ENTRIES_TO_ASK = 2 * SETTLED * RankingSettings.MAX_UNIQUE_IDS;

    private record Vote(long pid, Order order) {}

    /** Reverses the categories that are stored in another order than the config's. */
    void applyConfig() {
        configured.forEach((category, order) -> context.atomically(() -> {
            if (isReversed(context.sql().readOnly(), category, order)) {
                Locks.category(context.sql(), category);
                impose(context.sql(), category, order);
            }
        }));
    }

    /**
     * Returns the order to store an upload in, which the category has from now on. The caller holds its lock.
     *
     * @param sent the order that the upload names
     */
    Order forUpload(Sql sql, long pid, long category, Order sent) {
        Order fixed = configured.get(category);
        if (fixed != null) {
            if (fixed != sent) {
                throw otherOrder();
            }
            // During a reload, a worker with the previous config may have begun the category in the other order.
            impose(sql, category, fixed);
            return fixed;
        } else if (!isReversed(sql, category, sent)) {
            return sent;
        }
        List<Vote> votes = sql.query("""
                        SELECT DISTINCT pid, coalesce(sent_order, sort_order) FROM ranking_scores
                        WHERE id IN (SELECT score_id FROM ranking_entries WHERE board = ? LIMIT ?)
                        """, Boards.id(category), ENTRIES_TO_ASK).list(Vote.class);
        long against = votes.stream().filter(vote -> vote.order != sent).count();
        if (against >= SETTLED || votes.contains(new Vote(pid, sent.reversed()))) {
            throw otherOrder();
        }
        long inFavour = 1
                + votes.stream()
                        .filter(vote -> vote.order == sent && vote.pid != pid)
                        .count();
        if (inFavour <= against) {
            return sent.reversed();
        }
        reverse(sql, category, sent, "coalesce(sent_order, sort_order)");
        return sent;
    }

    /**
     * The order to store imported scores in: the config's, or else the category's present one. The caller holds its
     * lock.
     */
    Order forImport(Sql sql, long category, Order atSource) {
        Order fixed = configured.get(category);
        if (fixed != null) {
            impose(sql, category, fixed);
            return fixed;
        }
        return isReversed(sql, category, atSource) ? atSource.reversed() : atSource;
    }

    /** The order of each category that is configured or has scores. */
    Map<Long, Order> decided() {
        record Stored(long category, Order order) {}
        Map<Long, Order> all = new HashMap<>();
        context.atomically(() -> context.sql()
                .readOnly()
                .query("SELECT DISTINCT category, sort_order FROM ranking_scores")
                .list(Stored.class)
                .forEach(stored -> all.put(stored.category, stored.order)));
        all.putAll(configured);
        return all;
    }

    /** The votes are dropped, so that the category keeps this order if it leaves the config. */
    private void impose(Sql sql, long category, Order order) {
        if (isReversed(sql, category, order)) {
            int scores = reverse(sql, category, order, "NULL");
            context.logger().info("Put the {} scores of category {} in the configured order", scores, category);
        }
    }

    private static boolean isReversed(Sql sql, long category, Order order) {
        return Boards.scoreAt(sql, Boards.id(category), 0)
                .filter(best -> best.order() != order)
                .isPresent();
    }

    /** Returns how many scores the category has. */
    private static int reverse(Sql sql, long category, Order order, String newSentOrder) {
        Boards.TABLES.reverse(sql, Boards.id(category), Boards.lastId(category));
        return sql.update(
                "UPDATE ranking_scores SET sort_order = ?, sent_order = " + newSentOrder
                        + " WHERE id IN (SELECT score_id FROM ranking_entries WHERE board = ?)",
                order,
                Boards.id(category));
    }

    private static NexException otherOrder() {
        return new NexException(ResultCode.RANKING_INVALID_ARGUMENT, "the category has the other order");
    }
}
