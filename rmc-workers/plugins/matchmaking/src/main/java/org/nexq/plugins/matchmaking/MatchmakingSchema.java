package org.nexq.plugins.matchmaking;

import java.security.SecureRandom;
import java.util.function.LongSupplier;
import org.nexq.api.store.Migration;
import org.nexq.api.store.Sql;
import org.nexq.model.Encoding;
import org.nexq.model.NexVersion;

/**
 * The plugin's tables. A gathering is stored whole as its wire bytes in one fixed encoding, and the columns beside it
 * repeat what searches need.
 */
final class MatchmakingSchema {
    /** Version 1 of the stored format. NEX 4.0 has every field, and the headers leave room for more. */
    static final Encoding ENCODING =
            Encoding.of(new NexVersion(4, 0, 0)).withPidSize(8).withStructureHeaders(true);

    /**
     * Each search index holds every column that auto-match usually filters on, so a lobby that does not fit is never
     * read.
     */
    private static final String FILTERS = "system_type, min_seats, max_seats, policy, refer_gid, codeword";

    static final Migration TABLES = Migration.of(1, """
            CREATE TABLE matchmaking_state (last_gid BIGINT NOT NULL, swept_connection BIGINT NOT NULL);
            INSERT INTO matchmaking_state VALUES (0, 0);

            CREATE TABLE matchmaking_sessions (
                gid INTEGER PRIMARY KEY,
                owner BIGINT NOT NULL,
                game_mode BIGINT NOT NULL,
                attribute0 BIGINT NOT NULL,
                attribute1 BIGINT NOT NULL,
                attribute2 BIGINT NOT NULL,
                attribute3 BIGINT NOT NULL,
                attribute4 BIGINT NOT NULL,
                attribute5 BIGINT NOT NULL,
                system_type BIGINT NOT NULL,
                min_seats INTEGER NOT NULL,
                max_seats INTEGER NOT NULL,
                policy INTEGER NOT NULL,
                refer_gid BIGINT NOT NULL,
                codeword BYTEA NOT NULL,
                progress INTEGER NOT NULL,
                is_open BOOLEAN NOT NULL,
                has_user_password BOOLEAN NOT NULL,
                system_password TEXT NOT NULL,
                taken INTEGER NOT NULL,
                free INTEGER NOT NULL,
                matchable BOOLEAN NOT NULL,
                emptied_at BIGINT,
                emptied_by BIGINT,
                body BYTEA NOT NULL);
            CREATE INDEX matchmaking_by_attributes ON matchmaking_sessions
                (game_mode, attribute0, attribute2, attribute3, attribute4, attribute5, attribute1, %1$s) WHERE matchable;
            CREATE INDEX matchmaking_by_rating ON matchmaking_sessions
                (attribute1, game_mode, attribute0, attribute2, attribute3, attribute4, attribute5, %1$s) WHERE matchable;
            CREATE INDEX matchmaking_by_progress ON matchmaking_sessions
                (progress, game_mode, attribute0, attribute2, attribute3, attribute4, attribute5, %1$s) WHERE matchable;
            CREATE INDEX matchmaking_by_owner ON matchmaking_sessions (owner);
            CREATE INDEX matchmaking_friends_only ON matchmaking_sessions (policy) WHERE policy = 98;
            CREATE INDEX matchmaking_by_community ON matchmaking_sessions (attribute0) WHERE system_type = 5;
            CREATE INDEX matchmaking_empty ON matchmaking_sessions (emptied_at) WHERE emptied_at IS NOT NULL;

            CREATE TABLE matchmaking_communities (
                gid INTEGER PRIMARY KEY,
                owner BIGINT NOT NULL,
                official BOOLEAN NOT NULL,
                first_day BIGINT NOT NULL,
                last_day BIGINT NOT NULL,
                body BYTEA NOT NULL);
            CREATE INDEX matchmaking_communities_by_owner ON matchmaking_communities (owner);
            CREATE INDEX matchmaking_communities_official ON matchmaking_communities (gid) WHERE official;

            CREATE TABLE matchmaking_seats (
                gid INTEGER NOT NULL,
                pid BIGINT NOT NULL,
                connection_id BIGINT NOT NULL,
                seats INTEGER NOT NULL,
                turn BIGINT NOT NULL,
                joined_at BIGINT NOT NULL,
                PRIMARY KEY (gid, pid));
            CREATE INDEX matchmaking_seats_by_pid ON matchmaking_seats (pid);
            CREATE INDEX matchmaking_seats_by_connection ON matchmaking_seats (connection_id);
            """.formatted(FILTERS));

    static final Migration ATTRIBUTES_AND_PARTIES = Migration.of(2, """
            ALTER TABLE matchmaking_sessions ADD COLUMN creator BIGINT NOT NULL DEFAULT 0;
            ALTER TABLE matchmaking_sessions ADD COLUMN has_host BOOLEAN NOT NULL DEFAULT TRUE;
            ALTER TABLE matchmaking_sessions ADD COLUMN attribute6 BIGINT NOT NULL DEFAULT 0;
            ALTER TABLE matchmaking_sessions ADD COLUMN attribute7 BIGINT NOT NULL DEFAULT 0;
            ALTER TABLE matchmaking_sessions ADD COLUMN attribute8 BIGINT NOT NULL DEFAULT 0;
            ALTER TABLE matchmaking_sessions ADD COLUMN attribute9 BIGINT NOT NULL DEFAULT 0;
            ALTER TABLE matchmaking_sessions ADD COLUMN attribute10 BIGINT NOT NULL DEFAULT 0;
            ALTER TABLE matchmaking_sessions ADD COLUMN attribute11 BIGINT NOT NULL DEFAULT 0;
            ALTER TABLE matchmaking_sessions ADD COLUMN attribute12 BIGINT NOT NULL DEFAULT 0;
            ALTER TABLE matchmaking_sessions ADD COLUMN attribute13 BIGINT NOT NULL DEFAULT 0;
            ALTER TABLE matchmaking_sessions ADD COLUMN attribute14 BIGINT NOT NULL DEFAULT 0;
            ALTER TABLE matchmaking_sessions ADD COLUMN attribute15 BIGINT NOT NULL DEFAULT 0;
            CREATE INDEX matchmaking_empty_by_creator ON matchmaking_sessions (creator) WHERE emptied_at IS NOT NULL;

            ALTER TABLE matchmaking_seats ADD COLUMN brought_by BIGINT NOT NULL DEFAULT 0;
            ALTER TABLE matchmaking_seats ADD COLUMN by_stranger BOOLEAN NOT NULL DEFAULT FALSE;
            CREATE INDEX matchmaking_seats_brought ON matchmaking_seats (brought_by) WHERE brought_by <> 0;
            CREATE INDEX matchmaking_seats_in_turn ON matchmaking_seats (gid, turn, pid);
            """);

    static final Migration BLOCKS_AND_MESSAGES = Migration.of(3, """
            CREATE TABLE matchmaking_blocks (pid BIGINT NOT NULL, blocked BIGINT NOT NULL, PRIMARY KEY (pid, blocked));
            CREATE INDEX matchmaking_blocks_by_blocked ON matchmaking_blocks (blocked, pid);
            ALTER TABLE matchmaking_seats ADD COLUMN message TEXT NOT NULL DEFAULT '';
            """);

    private static final int FIRST_RANDOM_GID = 1 << 30;
    private static final SecureRandom RANDOM = new SecureRandom();

    private MatchmakingSchema() {}

    /** Sessions and communities share the ids, which wrap at 31 bits. */
    static long nextGid(Sql sql) {
        return unusedGid(
                sql,
                () -> sql.query(
                                "UPDATE matchmaking_state SET last_gid = last_gid % ? + 1 RETURNING last_gid",
                                Integer.MAX_VALUE)
                        .one(Long.class));
    }

    /** A join names an id and no codeword, so the id of a session with a codeword must be hard to guess. */
    static long randomGid(Sql sql) {
        return unusedGid(sql, () -> FIRST_RANDOM_GID + RANDOM.nextInt(FIRST_RANDOM_GID));
    }

    static boolean isRandom(long gid) {
        return gid >= FIRST_RANDOM_GID;
    }

    private static long unusedGid(Sql sql, LongSupplier gids) {
        String inUse =
                "SELECT 1 FROM matchmaking_sessions WHERE gid = ? UNION ALL SELECT 1 FROM matchmaking_communities WHERE gid = ?";
        while (true) {
            long gid = gids.getAsLong();
            if (!sql.query(inUse, gid, gid).exists()) {
                return gid;
            }
        }
    }
}
