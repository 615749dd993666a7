BEGIN TRANSACTION;
CREATE TABLE "nexq_history_ranking_legacy" (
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
INSERT INTO "nexq_history_ranking_legacy" VALUES(1,'1','','SQL','V1.sql',-151124232,'','2026-12-31 23:32:51.616',1,1);
INSERT INTO "nexq_history_ranking_legacy" VALUES(2,'2','','SQL','V2.sql',1177263286,'','2026-12-31 23:32:51.619',1,1);
CREATE TABLE "nexq_history_storage_manager" (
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
INSERT INTO "nexq_history_storage_manager" VALUES(1,'0','<< Flyway Baseline >>','BASELINE','<< Flyway Baseline >>',NULL,'','2026-12-31 23:32:51.635',0,1);
INSERT INTO "nexq_history_storage_manager" VALUES(2,'1','','SQL','V1.sql',-931436728,'','2026-12-31 23:32:51.639',0,1);
CREATE TABLE nexq_outbox (
    worker BIGINT NOT NULL, slot INTEGER NOT NULL, sequence BIGINT NOT NULL,
    written_ms BIGINT NOT NULL, result BYTEA NOT NULL, PRIMARY KEY (worker, slot));
INSERT INTO "nexq_outbox" VALUES(-8993608916436133397,0,13,1798759973288,X'01000DD4AE6CA9C92F0000023200');
CREATE TABLE ranking_legacy_common_data (
    pid BIGINT NOT NULL, unique_id BIGINT NOT NULL, data BYTEA NOT NULL, PRIMARY KEY (pid, unique_id));
INSERT INTO "ranking_legacy_common_data" VALUES(1000,1073741825,X'4F6C64204D6969');
CREATE TABLE ranking_legacy_entries (
    board BIGINT NOT NULL, sort_key BIGINT NOT NULL, score_id BIGINT NOT NULL,
    PRIMARY KEY (board, sort_key, score_id)) WITHOUT ROWID;
INSERT INTO "ranking_legacy_entries" VALUES(28,10,1);
INSERT INTO "ranking_legacy_entries" VALUES(29,4294967285,1);
INSERT INTO "ranking_legacy_entries" VALUES(30,20,1);
INSERT INTO "ranking_legacy_entries" VALUES(31,4294967275,1);
CREATE TABLE ranking_legacy_scores (
    id INTEGER PRIMARY KEY AUTOINCREMENT, pid BIGINT NOT NULL, unique_id BIGINT NOT NULL, category BIGINT NOT NULL, first_value BIGINT NOT NULL,
    second_value BIGINT NOT NULL, group_value INTEGER NOT NULL, param BIGINT NOT NULL, UNIQUE (pid, category, unique_id));
INSERT INTO "ranking_legacy_scores" VALUES(1,1000,1073741825,7,10,20,0,0);
CREATE TABLE ranking_legacy_tallies (
    board BIGINT NOT NULL, shift INTEGER NOT NULL, prefix BIGINT NOT NULL, scores BIGINT NOT NULL, total BIGINT NOT NULL,
    PRIMARY KEY (board, shift, prefix)) WITHOUT ROWID;
INSERT INTO "ranking_legacy_tallies" VALUES(28,-1,21474836480,1,10);
INSERT INTO "ranking_legacy_tallies" VALUES(28,0,10,1,10);
INSERT INTO "ranking_legacy_tallies" VALUES(28,8,0,1,10);
INSERT INTO "ranking_legacy_tallies" VALUES(28,16,0,1,10);
INSERT INTO "ranking_legacy_tallies" VALUES(28,24,0,1,10);
INSERT INTO "ranking_legacy_tallies" VALUES(29,-1,9223372013232455680,1,10);
INSERT INTO "ranking_legacy_tallies" VALUES(29,0,4294967285,1,10);
INSERT INTO "ranking_legacy_tallies" VALUES(29,8,16777215,1,10);
INSERT INTO "ranking_legacy_tallies" VALUES(29,16,65535,1,10);
INSERT INTO "ranking_legacy_tallies" VALUES(29,24,255,1,10);
INSERT INTO "ranking_legacy_tallies" VALUES(30,-1,42949672960,1,20);
INSERT INTO "ranking_legacy_tallies" VALUES(30,0,20,1,20);
INSERT INTO "ranking_legacy_tallies" VALUES(30,8,0,1,20);
INSERT INTO "ranking_legacy_tallies" VALUES(30,16,0,1,20);
INSERT INTO "ranking_legacy_tallies" VALUES(30,24,0,1,20);
INSERT INTO "ranking_legacy_tallies" VALUES(31,-1,9223371991757619200,1,20);
INSERT INTO "ranking_legacy_tallies" VALUES(31,0,4294967275,1,20);
INSERT INTO "ranking_legacy_tallies" VALUES(31,8,16777215,1,20);
INSERT INTO "ranking_legacy_tallies" VALUES(31,16,65535,1,20);
INSERT INTO "ranking_legacy_tallies" VALUES(31,24,255,1,20);
CREATE TABLE storage_manager_ids (
    id INTEGER PRIMARY KEY AUTOINCREMENT, pid BIGINT NOT NULL, card BIGINT NOT NULL, slot INTEGER NOT NULL, UNIQUE (pid, card, slot));
INSERT INTO "storage_manager_ids" VALUES(1,1000,0,0);
CREATE INDEX "nexq_history_ranking_legacy_s_idx" ON "nexq_history_ranking_legacy" ("success");
CREATE INDEX "nexq_history_storage_manager_s_idx" ON "nexq_history_storage_manager" ("success");
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('storage_manager_ids',1);
INSERT INTO "sqlite_sequence" VALUES('ranking_legacy_scores',1);
COMMIT;
