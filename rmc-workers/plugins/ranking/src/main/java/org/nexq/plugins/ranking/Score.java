package org.nexq.plugins.ranking;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.nexq.api.store.Leaderboard;
import org.nexq.api.store.LeaderboardTables;

/** A row of {@code ranking_scores}. A new score gets a new id, so among equals the lower id was there first. */
record Score(
        long id,
        long pid,
        long uniqueId,
        long category,
        long value,
        Order order,
        byte[] groups,
        long param,
        Instant updated) {
    /** NEX has flags for four groups, and games use two. */
    static final int MAX_GROUPS = 4;

    static final String COLUMNS = "id, pid, unique_id, category, score, sort_order, group_values, param, updated";
    static final String SELECT = "SELECT " + COLUMNS + " FROM ranking_scores WHERE ";

    Leaderboard.Entry entry() {
        return order.entry(value, id);
    }

    void addTo(LeaderboardTables.Update update) {
        boards().forEach(board -> update.add(board, entry(), value));
    }

    void removeFrom(LeaderboardTables.Update update) {
        boards().forEach(board -> update.remove(board, entry(), value));
    }

    /** Returns the category's whole board, and that of each of this score's groups. */
    List<Long> boards() {
        List<Long> boards = new ArrayList<>(List.of(Boards.id(category)));
        for (int index = 0; index < groups.length; index++) {
            boards.add(Boards.id(category, index, Byte.toUnsignedInt(groups[index])));
        }
        return boards;
    }

    Score withAttributes(byte[] newGroups, long newParam) {
        return new Score(id, pid, uniqueId, category, value, order, newGroups, newParam, updated);
    }
}
