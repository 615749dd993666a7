package org.nexq.plugins.matchmaking;

import java.util.List;
import java.util.Optional;
import org.nexq.api.store.Sql;
import org.nexq.model.ResultCode;

/** Whom each player has blocked. */
record BlockTable(Sql sql) {
    List<Long> of(long pid) {
        return sql.query("SELECT blocked FROM matchmaking_blocks WHERE pid = ? ORDER BY blocked", pid)
                .list(Long.class);
    }

    /** Returns why newcomers may not join some players, if either side has blocked one of the other. */
    Optional<ResultCode> refusal(List<Long> newcomers, List<Long> present, boolean ignoresOwnList) {
        String pair = " FROM matchmaking_blocks WHERE pid IN (?) AND blocked IN (?)";
        return sql.query(
                        "SELECT TRUE" + pair + " UNION ALL SELECT FALSE" + pair + " LIMIT 1",
                        present,
                        newcomers,
                        ignoresOwnList ? List.of() : newcomers,
                        present)
                .first(Boolean.class)
                .map(byThem -> byThem
                        ? ResultCode.RENDEZVOUS_DENIED_BY_PARTICIPANTS
                        : ResultCode.RENDEZVOUS_PARTICIPANT_IN_BLACK_LIST);
    }
}
