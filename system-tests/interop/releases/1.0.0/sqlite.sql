BEGIN TRANSACTION;
CREATE TABLE matchmaking_communities (
    gid INTEGER PRIMARY KEY,
    owner BIGINT NOT NULL,
    official BOOLEAN NOT NULL,
    first_day BIGINT NOT NULL,
    last_day BIGINT NOT NULL,
    body BYTEA NOT NULL);
INSERT INTO "matchmaking_communities" VALUES(1,1000,0,0,671076024059,X'002B00000001000000E803000000000000E80300000000000000000000010000000000000000020000000000000100000048000000000000000A00E382ABE383BCE38388000600000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
CREATE TABLE matchmaking_seats (
    gid INTEGER NOT NULL,
    pid BIGINT NOT NULL,
    connection_id BIGINT NOT NULL,
    seats INTEGER NOT NULL,
    turn BIGINT NOT NULL,
    joined_at BIGINT NOT NULL,
    PRIMARY KEY (gid, pid));
INSERT INTO "matchmaking_seats" VALUES(1,1000,0,1,1798181903954,1798181903954);
INSERT INTO "matchmaking_seats" VALUES(1,1001,0,1,1798181903972,1798181903972);
INSERT INTO "matchmaking_seats" VALUES(2,1000,1798181900049073,1,1,1798181904003);
INSERT INTO "matchmaking_seats" VALUES(2,1001,1798181900049074,1,2,1798181904021);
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
INSERT INTO "matchmaking_sessions" VALUES(2,1000,3,0,0,0,0,0,0,0,0,4,1,0,X'',100,1,0,'',2,2,1,NULL,NULL,X'002B00000002000000E803000000000000E8030000000000000000040001000000000000001000000000000000010000008B0000000300000006000000000000000000000000000000000000000000000000000000010000000000000000000000006420000000D2520000B3B59DC6A953EFAF45E39EA44A3EFF71B9F540748CADFAB6D493CC5500000000001C00000002000000040040535200030105004047495200010300000000000000986E32AB1F000000010000000000000000010000');
CREATE TABLE matchmaking_state (last_gid BIGINT NOT NULL, swept_connection BIGINT NOT NULL);
INSERT INTO "matchmaking_state" VALUES(2,0);
CREATE TABLE "nexq_history_matchmaking" (
    "installed_rank" INT NOT NULL PRIMARY KEY,
    "version" VARCHAR(50),
    "description" VARCHAR(200) NOT NULL,
    "type" VARCHAR(20) NOT NULL,
    "script" VARCHAR(1000) NOT NULL,
    "checksum" INT,
    "installed_by" VARCHAR(100) NOT NULL,
    "installed_on" TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f','now')),
    "execution_time" INT NOT NULL,
    "success" BOOLEAN NOT NULL
);
INSERT INTO "nexq_history_matchmaking" VALUES(1,'1','','SQL','V1.sql',-1987702245,'','2026-12-25 06:58:22.474',6,1);
CREATE TABLE "nexq_history_ranking" (
    "installed_rank" INT NOT NULL PRIMARY KEY,
    "version" VARCHAR(50),
    "description" VARCHAR(200) NOT NULL,
    "type" VARCHAR(20) NOT NULL,
    "script" VARCHAR(1000) NOT NULL,
    "checksum" INT,
    "installed_by" VARCHAR(100) NOT NULL,
    "installed_on" TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f','now')),
    "execution_time" INT NOT NULL,
    "success" BOOLEAN NOT NULL
);
INSERT INTO "nexq_history_ranking" VALUES(1,'0','<< Flyway Baseline >>','BASELINE','<< Flyway Baseline >>',NULL,'','2026-12-25 06:58:22.538',0,1);
INSERT INTO "nexq_history_ranking" VALUES(2,'1','','SQL','V1.sql',-1247519485,'','2026-12-25 06:58:22.548',1,1);
CREATE TABLE "nexq_history_utility" (
    "installed_rank" INT NOT NULL PRIMARY KEY,
    "version" VARCHAR(50),
    "description" VARCHAR(200) NOT NULL,
    "type" VARCHAR(20) NOT NULL,
    "script" VARCHAR(1000) NOT NULL,
    "checksum" INT,
    "installed_by" VARCHAR(100) NOT NULL,
    "installed_on" TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f','now')),
    "execution_time" INT NOT NULL,
    "success" BOOLEAN NOT NULL
);
INSERT INTO "nexq_history_utility" VALUES(1,'0','<< Flyway Baseline >>','BASELINE','<< Flyway Baseline >>',NULL,'','2026-12-25 06:58:22.582',0,1);
INSERT INTO "nexq_history_utility" VALUES(2,'1','','SQL','V1.sql',-2032881555,'','2026-12-25 06:58:22.589',0,1);
CREATE TABLE ranking_common_data (
    pid BIGINT NOT NULL,
    unique_id BIGINT NOT NULL,
    data BYTEA NOT NULL,
    PRIMARY KEY (pid, unique_id)
);
INSERT INTO "ranking_common_data" VALUES(1000,1,X'4D69692031303030');
INSERT INTO "ranking_common_data" VALUES(1001,2,X'4D69692031303031');
CREATE TABLE ranking_entries (
    board BIGINT NOT NULL,
    sort_key BIGINT NOT NULL,
    score_id BIGINT NOT NULL,
    PRIMARY KEY (board, sort_key, score_id)
) WITHOUT ROWID;
INSERT INTO "ranking_entries" VALUES(458752,4294966294,2);
INSERT INTO "ranking_entries" VALUES(458752,4294966295,1);
INSERT INTO "ranking_entries" VALUES(459009,4294966294,2);
INSERT INTO "ranking_entries" VALUES(459009,4294966295,1);
INSERT INTO "ranking_entries" VALUES(459266,4294966294,2);
INSERT INTO "ranking_entries" VALUES(459266,4294966295,1);
CREATE TABLE ranking_scores (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    pid BIGINT NOT NULL,
    unique_id BIGINT NOT NULL,
    category BIGINT NOT NULL,
    score BIGINT NOT NULL,
    sort_order TEXT NOT NULL,
    group_values BYTEA NOT NULL,
    param BIGINT NOT NULL,
    updated BIGINT NOT NULL,
    UNIQUE (pid, category, unique_id)
);
INSERT INTO "ranking_scores" VALUES(1,1000,1,7,1000,'DESCENDING',X'0102',-1,1798181903873);
INSERT INTO "ranking_scores" VALUES(2,1001,2,7,1001,'DESCENDING',X'0102',-1,1798181903916);
CREATE TABLE ranking_tallies (
    board BIGINT NOT NULL,
    shift INTEGER NOT NULL,
    prefix BIGINT NOT NULL,
    scores BIGINT NOT NULL,
    total BIGINT NOT NULL,
    PRIMARY KEY (board, shift, prefix)
) WITHOUT ROWID;
INSERT INTO "ranking_tallies" VALUES(458752,-1,9223369885076160512,1,1001);
INSERT INTO "ranking_tallies" VALUES(458752,-1,9223369887223644160,1,1000);
INSERT INTO "ranking_tallies" VALUES(458752,0,4294966294,1,1001);
INSERT INTO "ranking_tallies" VALUES(458752,0,4294966295,1,1000);
INSERT INTO "ranking_tallies" VALUES(458752,8,16777212,2,2001);
INSERT INTO "ranking_tallies" VALUES(458752,16,65535,2,2001);
INSERT INTO "ranking_tallies" VALUES(458752,24,255,2,2001);
INSERT INTO "ranking_tallies" VALUES(459009,-1,9223369885076160512,1,1001);
INSERT INTO "ranking_tallies" VALUES(459009,-1,9223369887223644160,1,1000);
INSERT INTO "ranking_tallies" VALUES(459009,0,4294966294,1,1001);
INSERT INTO "ranking_tallies" VALUES(459009,0,4294966295,1,1000);
INSERT INTO "ranking_tallies" VALUES(459009,8,16777212,2,2001);
INSERT INTO "ranking_tallies" VALUES(459009,16,65535,2,2001);
INSERT INTO "ranking_tallies" VALUES(459009,24,255,2,2001);
INSERT INTO "ranking_tallies" VALUES(459266,-1,9223369885076160512,1,1001);
INSERT INTO "ranking_tallies" VALUES(459266,-1,9223369887223644160,1,1000);
INSERT INTO "ranking_tallies" VALUES(459266,0,4294966294,1,1001);
INSERT INTO "ranking_tallies" VALUES(459266,0,4294966295,1,1000);
INSERT INTO "ranking_tallies" VALUES(459266,8,16777212,2,2001);
INSERT INTO "ranking_tallies" VALUES(459266,16,65535,2,2001);
INSERT INTO "ranking_tallies" VALUES(459266,24,255,2,2001);
CREATE TABLE utility_unique_ids (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    password BIGINT NOT NULL,
    acquired_by BIGINT NOT NULL,
    associated_with BIGINT,
    precedence BIGINT
);
INSERT INTO "utility_unique_ids" VALUES(1,1462172881685756986,1000,1000,1);
INSERT INTO "utility_unique_ids" VALUES(2,6149746301911742734,1001,1001,1);
CREATE INDEX "nexq_history_matchmaking_s_idx" ON "nexq_history_matchmaking" ("success");
CREATE INDEX matchmaking_by_attributes ON matchmaking_sessions
    (game_mode, attribute0, attribute2, attribute3, attribute4, attribute5, attribute1, system_type, min_seats, max_seats, policy, refer_gid, codeword) WHERE matchable;
CREATE INDEX matchmaking_by_rating ON matchmaking_sessions
    (attribute1, game_mode, attribute0, attribute2, attribute3, attribute4, attribute5, system_type, min_seats, max_seats, policy, refer_gid, codeword) WHERE matchable;
CREATE INDEX matchmaking_by_progress ON matchmaking_sessions
    (progress, game_mode, attribute0, attribute2, attribute3, attribute4, attribute5, system_type, min_seats, max_seats, policy, refer_gid, codeword) WHERE matchable;
CREATE INDEX matchmaking_by_owner ON matchmaking_sessions (owner);
CREATE INDEX matchmaking_friends_only ON matchmaking_sessions (policy) WHERE policy = 98;
CREATE INDEX matchmaking_by_community ON matchmaking_sessions (attribute0) WHERE system_type = 5;
CREATE INDEX matchmaking_empty ON matchmaking_sessions (emptied_at) WHERE emptied_at IS NOT NULL;
CREATE INDEX matchmaking_communities_by_owner ON matchmaking_communities (owner);
CREATE INDEX matchmaking_communities_official ON matchmaking_communities (gid) WHERE official;
CREATE INDEX matchmaking_seats_by_pid ON matchmaking_seats (pid);
CREATE INDEX matchmaking_seats_by_connection ON matchmaking_seats (connection_id);
CREATE INDEX "nexq_history_ranking_s_idx" ON "nexq_history_ranking" ("success");
CREATE INDEX ranking_scores_unique_id ON ranking_scores (unique_id, category) WHERE unique_id <> 0;
CREATE INDEX "nexq_history_utility_s_idx" ON "nexq_history_utility" ("success");
CREATE INDEX utility_unique_ids_acquired ON utility_unique_ids (acquired_by);
CREATE INDEX utility_unique_ids_associated ON utility_unique_ids (associated_with, precedence);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('utility_unique_ids',2);
INSERT INTO "sqlite_sequence" VALUES('ranking_scores',2);
COMMIT;
