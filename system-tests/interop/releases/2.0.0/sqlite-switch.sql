BEGIN TRANSACTION;
CREATE TABLE messaging_messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, mailbox_type INTEGER NOT NULL, mailbox BIGINT NOT NULL, sender BIGINT NOT NULL, received BIGINT NOT NULL,
    expires BIGINT NOT NULL, parent_id BIGINT NOT NULL, flags BIGINT NOT NULL, subject TEXT NOT NULL, kind TEXT NOT NULL,
    body_text TEXT NOT NULL, body_data BYTEA NOT NULL);
INSERT INTO "messaging_messages" VALUES(1,1,1001,1000,1798759973214,4954520573214,0,0,'Rematch','TEXT','At nine?',X'');
CREATE TABLE "nexq_history_messaging" (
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
INSERT INTO "nexq_history_messaging" VALUES(1,'1','','SQL','V1.sql',-2101258580,'','2026-12-31 23:32:51.668',1,1);
CREATE TABLE nexq_outbox (
    worker BIGINT NOT NULL, slot INTEGER NOT NULL, sequence BIGINT NOT NULL,
    written_ms BIGINT NOT NULL, result BYTEA NOT NULL, PRIMARY KEY (worker, slot));
INSERT INTO "nexq_outbox" VALUES(-8993608916436133397,0,10,1798759973231,X'01000AE0C750B5E1C102000086010C00546578744D657373616765006400000060000000000000000000460000000100000000000000E80300000000000035783FAB1F0000005802000000000000080052656D617463680005003130303000001000000001000000E90300000000000000000000000B00000009004174206E696E653F000000000001000000E903000000000000');
CREATE INDEX "nexq_history_messaging_s_idx" ON "nexq_history_messaging" ("success");
CREATE INDEX messaging_by_mailbox ON messaging_messages (mailbox, mailbox_type, id);
CREATE INDEX messaging_by_sender ON messaging_messages (sender, mailbox, mailbox_type);
CREATE INDEX messaging_by_expiry ON messaging_messages (expires);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('messaging_messages',1);
COMMIT;
