package org.nexq.plugins.matchmaking;

import java.util.List;
import java.util.Optional;
import org.nexq.api.store.Row;
import org.nexq.api.store.Sql;
import org.nexq.model.Codec;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;
import org.nexq.model.ResultRange;

/** The stored communities. */
record CommunityTable(Sql sql) {
    private static final String SELECT = "SELECT body FROM matchmaking_communities WHERE ";
    private static final Codec<PersistentGathering> CODEC = Codec.of(PersistentGathering.class);

    Optional<PersistentGathering> find(long gid) {
        return sql.query(SELECT + "gid = ?", gid).first(CommunityTable::load);
    }

    PersistentGathering get(long gid) {
        return find(gid).orElseThrow(() -> new NexException(ResultCode.RENDEZVOUS_SESSION_VOID));
    }

    /** Returns those that exist, once each, in the order asked for. */
    List<PersistentGathering> findAll(List<Long> gids) {
        return gids.stream()
                .distinct()
                .map(this::find)
                .flatMap(Optional::stream)
                .toList();
    }

    List<PersistentGathering> page(Where where, ResultRange range) {
        return sql.query(SELECT + where + " ORDER BY gid" + LobbyTable.limit(range), where.arguments())
                .list(CommunityTable::load);
    }

    int count(Where where) {
        return sql.query("SELECT count(*) FROM matchmaking_communities WHERE " + where, where.arguments())
                .one(Integer.class);
    }

    static Where ownedBy(long pid) {
        return new Where().and("owner = ?", pid);
    }

    static Where joinedBy(long pid) {
        return new Where().and("gid IN (SELECT gid FROM matchmaking_seats WHERE pid = ?)", pid);
    }

    /** Adds the counts, and takes out the password unless the owner is asking. */
    PersistentGathering shownTo(long pid, PersistentGathering community) {
        return community.shownTo(
                pid, new LobbyTable(sql).countInCommunity(community.id()), new SeatTable(sql).count(community.id()));
    }

    void save(PersistentGathering community) {
        sql.update(
                """
                INSERT INTO matchmaking_communities VALUES (?, ?, ?, ?, ?, ?)
                ON CONFLICT (gid) DO UPDATE SET official = excluded.official, first_day = excluded.first_day,
                    last_day = excluded.last_day, body = excluded.body""",
                community.id(),
                community.owner(),
                community.type() == PersistentGathering.OFFICIAL,
                community.participationStart(),
                community.lastDay(),
                CODEC.encode(community, Schema.ENCODING));
    }

    void delete(long gid) {
        new SeatTable(sql).clear(gid);
        sql.update("DELETE FROM matchmaking_communities WHERE gid = ?", gid);
    }

    private static PersistentGathering load(Row row) {
        return CODEC.decode(row.getBytes("body"), Schema.ENCODING);
    }
}
