package org.nexq.plugins.ranking;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.nexq.api.Context;
import org.nexq.api.UniqueIds;
import org.nexq.api.store.Sql;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/**
 * Decides which unique ids a player may upload under. One that this server issued belongs to its owner. Any other, such
 * as an id in a save file from another server, belongs to the first player who uses it. The id 0 means none.
 *
 * @param enforced false lets every player use every id
 */
record UniqueIdRules(Context context, boolean enforced) {
    private static final List<String> TABLES = List.of("ranking_scores", "ranking_common_data");

    /**
     * Refuses another player's id, and takes the player's lock.
     *
     * @return whether the id is foreign: one that this server never issued, of which a player gets only one
     */
    boolean claim(Sql sql, long pid, long uniqueId) {
        boolean checked = enforced && uniqueId != 0;
        // The hook may be slow, so it is asked before any lock is held.
        Long owner = checked ? ownersOf(List.of(uniqueId)).get(uniqueId) : null;
        if (owner != null && owner != pid) {
            throw anotherPlayers();
        }
        Locks.player(sql, pid);
        if (!checked || owner != null) {
            return false;
        }
        Locks.uniqueId(sql, uniqueId);
        Optional<Long> user = TABLES.stream()
                .flatMap(table -> sql
                        .query("SELECT pid FROM " + table + " WHERE unique_id <> 0 AND unique_id = ? LIMIT 1", uniqueId)
                        .first(Long.class)
                        .stream())
                .findFirst();
        // Players who shared an id before this check was on all keep it.
        if (user.isPresent() && user.get() != pid && TABLES.stream().noneMatch(in -> uses(sql, in, pid, uniqueId))) {
            throw anotherPlayers();
        }
        return true;
    }

    /** Leaves out the scores that are stored under an id which belongs to another player. */
    List<Score> ofOwners(List<Score> scores) {
        if (!enforced) {
            return scores;
        }
        Map<Long, Long> owners =
                ownersOf(scores.stream().map(Score::uniqueId).distinct().toList());
        return scores.stream()
                .filter(score -> owners.getOrDefault(score.uniqueId(), score.pid()) == score.pid())
                .toList();
    }

    static boolean hasScoreUnder(Sql sql, long pid, long uniqueId) {
        return uses(sql, "ranking_scores", pid, uniqueId);
    }

    static NexException secondForeignId() {
        return new NexException(
                ResultCode.RENDEZVOUS_INVALID_UNIQUE_ID, "a second unique id must be one that this server issued");
    }

    private Map<Long, Long> ownersOf(Collection<Long> uniqueIds) {
        return context.hook(UniqueIds.class)
                .map(hook -> hook.ownersOf(uniqueIds))
                .orElse(Map.of());
    }

    private static boolean uses(Sql sql, String table, long pid, long uniqueId) {
        return sql.query("SELECT 1 FROM " + table + " WHERE pid = ? AND unique_id = ? LIMIT 1", pid, uniqueId)
                .exists();
    }

    private static NexException anotherPlayers() {
        return new NexException(ResultCode.RENDEZVOUS_INVALID_UNIQUE_ID, "the unique id is another player's");
    }
}
