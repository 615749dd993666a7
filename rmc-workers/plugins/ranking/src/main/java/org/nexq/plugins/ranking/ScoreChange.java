package org.nexq.plugins.ranking;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nexq.api.store.LeaderboardTables;
import org.nexq.api.store.Sql;

/**
 * The deletion of a score, or new values for some of its attributes.
 *
 * @param groupMask has byte i set if group i changes
 * @param groupBytes has the new value of group i in byte i
 * @param param null to keep the old one
 */
record ScoreChange(
        boolean deletes,
        long groupMask,
        long groupBytes,
        @Nullable Long param) {
    static final ScoreChange DELETION = new ScoreChange(true, 0, 0, null);

    /** A change, and the score that it is for. */
    record Target(Score score, ScoreChange change) {}

    Target of(Score score) {
        return new Target(score, this);
    }

    /** Writes the changes to the scores and their boards. The caller holds the {@link Locks} of both. */
    static void write(Sql sql, List<Target> targets) {
        LeaderboardTables.Update boardUpdate = Boards.TABLES.update();
        List<List<Long>> deleted = new ArrayList<>();
        List<List<Object>> updated = new ArrayList<>();
        for (Target target : targets) {
            target.score.removeFrom(boardUpdate);
            if (target.change.deletes) {
                deleted.add(List.of(target.score.id()));
            } else {
                Score changed = target.change.applyTo(target.score);
                changed.addTo(boardUpdate);
                updated.add(List.of(changed.groups(), changed.param(), changed.id()));
            }
        }
        sql.batch("DELETE FROM ranking_scores WHERE id = ?", deleted);
        sql.batch("UPDATE ranking_scores SET group_values = ?, param = ? WHERE id = ?", updated);
        boardUpdate.write(sql);
    }

    private Score applyTo(Score score) {
        byte[] groups = score.groups();
        for (int index = 0; index < Score.MAX_GROUPS; index++) {
            if ((byte) (groupMask >> (index * Byte.SIZE)) != 0) {
                groups = Arrays.copyOf(groups, Math.max(groups.length, index + 1));
                groups[index] = (byte) (groupBytes >> (index * Byte.SIZE));
            }
        }
        return score.withAttributes(groups, param == null ? score.param() : param);
    }
}
