BEGIN TRANSACTION;
CREATE TABLE datastore_ids (next_id BIGINT NOT NULL);
INSERT INTO "datastore_ids" VALUES(1000002);
CREATE TABLE datastore_mailboxes (
    pid BIGINT PRIMARY KEY, file TEXT NOT NULL, latest BIGINT NOT NULL, written BIGINT NOT NULL);
INSERT INTO "datastore_mailboxes" VALUES(1001,'e964637511804954a9fc005b620154b0',1,1);
CREATE TABLE datastore_notifications (id INTEGER PRIMARY KEY AUTOINCREMENT, pid BIGINT NOT NULL, data_id BIGINT NOT NULL REFERENCES datastore_objects ON DELETE CASCADE, UNIQUE (data_id, pid));
INSERT INTO "datastore_notifications" VALUES(1,1001,1000000);
CREATE TABLE datastore_objects (
    id INTEGER PRIMARY KEY, owner BIGINT NOT NULL, size BIGINT NOT NULL, name TEXT  NOT NULL,
    data_type INTEGER NOT NULL, meta_binary BYTEA NOT NULL, access TEXT NOT NULL, update_access TEXT NOT NULL,
    created BIGINT NOT NULL, updated BIGINT NOT NULL, period INTEGER NOT NULL, status INTEGER NOT NULL,
    referred_count BIGINT NOT NULL, refer_id BIGINT NOT NULL, flags BIGINT NOT NULL, referred BIGINT NOT NULL,
    expires BIGINT NOT NULL, access_password BIGINT NOT NULL, update_password BIGINT NOT NULL,
    version BIGINT NOT NULL, file TEXT NOT NULL, complete BOOLEAN NOT NULL, held BOOLEAN NOT NULL,
    slot INTEGER NOT NULL);
INSERT INTO "datastore_objects" VALUES(1000000,1000,7,'Ghost ★',1,X'','LISTED','PRIVATE',1798759974466,1798759974466,90,0,0,0,72,1798759974466,1806535974466,7513134804312626410,3916869413852853593,1,'3784a291bea84cfd97b93660203853a7',1,0,65535);
INSERT INTO "datastore_objects" VALUES(1000001,1001,5,'Unfinished',1,X'','PUBLIC','PRIVATE',1798759974591,1798759974591,90,0,0,0,64,1798759974591,1806535974591,-8965758933959600688,-2192589410483286333,1,'',0,0,65535);
CREATE TABLE datastore_raters (
    data_id BIGINT NOT NULL REFERENCES datastore_objects ON DELETE CASCADE, slot INTEGER NOT NULL, pid BIGINT NOT NULL, last_value INTEGER NOT NULL,
    total BIGINT NOT NULL, rating_count BIGINT NOT NULL, locked_until BIGINT NOT NULL,
    PRIMARY KEY (data_id, slot, pid)) WITHOUT ROWID;
INSERT INTO "datastore_raters" VALUES(1000000,0,1001,4,4,1,0);
CREATE TABLE datastore_ratings (
    data_id BIGINT NOT NULL REFERENCES datastore_objects ON DELETE CASCADE, slot INTEGER NOT NULL, flags INTEGER NOT NULL, range_flags INTEGER NOT NULL,
    lock_type INTEGER NOT NULL, initial_value BIGINT NOT NULL, min_value INTEGER NOT NULL,
    max_value INTEGER NOT NULL, lock_hour INTEGER NOT NULL, lock_duration INTEGER NOT NULL,
    total BIGINT NOT NULL, rating_count BIGINT NOT NULL, average DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (data_id, slot)) WITHOUT ROWID;
INSERT INTO "datastore_ratings" VALUES(1000000,0,4,0,0,0,0,0,0,0,4,1,4.0);
CREATE TABLE datastore_recipients (
    data_id BIGINT NOT NULL REFERENCES datastore_objects ON DELETE CASCADE, kind TEXT NOT NULL, pid BIGINT NOT NULL, place INTEGER NOT NULL,
    PRIMARY KEY (data_id, kind, pid)) WITHOUT ROWID;
INSERT INTO "datastore_recipients" VALUES(1000000,'READ',1001,0);
CREATE TABLE datastore_tags (
    data_id BIGINT NOT NULL REFERENCES datastore_objects ON DELETE CASCADE, tag TEXT NOT NULL, place INTEGER NOT NULL, PRIMARY KEY (data_id, tag)) WITHOUT ROWID;
INSERT INTO "datastore_tags" VALUES(1000000,'ghost',0);
CREATE TABLE datastore_uploads (
    data_id BIGINT NOT NULL REFERENCES datastore_objects ON DELETE CASCADE, uploader BIGINT NOT NULL, version BIGINT NOT NULL, file TEXT NOT NULL, size INTEGER NOT NULL,
    slot INTEGER NOT NULL, delete_last BOOLEAN NOT NULL, started BIGINT NOT NULL, due BIGINT NOT NULL,
    done BOOLEAN NOT NULL, PRIMARY KEY (data_id, uploader));
INSERT INTO "datastore_uploads" VALUES(1000001,1001,1,'956081ddb7b647d592507edb01d77de9',5,65535,1,1798759974592,4954530774592,0);
CREATE TABLE friends_blocks (
    pid BIGINT NOT NULL, blocked BIGINT NOT NULL, title BIGINT NOT NULL, title_version INTEGER NOT NULL,
    since BIGINT NOT NULL, PRIMARY KEY (pid, blocked));
INSERT INTO "friends_blocks" VALUES(1000,1003,0,0,136017049654);
CREATE TABLE friends_entries (
    pid BIGINT NOT NULL, console TEXT NOT NULL, friend BIGINT NOT NULL, since BIGINT NOT NULL, PRIMARY KEY (pid, console, friend));
INSERT INTO "friends_entries" VALUES(1001,'WII_U',1000,136017049654);
INSERT INTO "friends_entries" VALUES(1000,'WII_U',1001,136017049654);
CREATE TABLE friends_players (
    pid BIGINT NOT NULL, console TEXT NOT NULL, name TEXT NOT NULL DEFAULT '', local_code BIGINT NOT NULL DEFAULT 0,
    mii BYTEA, mii_changed BIGINT NOT NULL DEFAULT 0, profile BYTEA, favorite BYTEA,
    show_online BOOLEAN NOT NULL DEFAULT TRUE, show_game BOOLEAN NOT NULL DEFAULT TRUE,
    refuse_requests BOOLEAN NOT NULL DEFAULT FALSE, comment TEXT NOT NULL DEFAULT '',
    comment_changed BIGINT NOT NULL DEFAULT 0, last_online BIGINT NOT NULL DEFAULT 0, PRIMARY KEY (pid, console));
INSERT INTO "friends_players" VALUES(1000,'WII_U','name1000',0,X'000000000000A300000000000000000097000000E80300000000000009004E616D6531303030000000000000007900000009004E616D6531303030000000600000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000025E0B',136017049654,NULL,NULL,1,1,0,'',0,0);
INSERT INTO "friends_players" VALUES(1001,'WII_U','name1001',0,X'000000000000A300000000000000000097000000E90300000000000009004E616D6531303031000000000000007900000009004E616D6531303031000000600000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000025E0B',136017049654,NULL,NULL,1,1,0,'',0,0);
INSERT INTO "friends_players" VALUES(1002,'WII_U','name1002',0,X'000000000000A300000000000000000097000000EA0300000000000009004E616D6531303032000000000000007900000009004E616D6531303032000000600000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000025E0B',136017049654,NULL,NULL,1,1,0,'',0,0);
CREATE TABLE friends_requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT, sender BIGINT NOT NULL, recipient BIGINT NOT NULL, message TEXT NOT NULL, title BIGINT NOT NULL,
    title_version INTEGER NOT NULL, sent BIGINT NOT NULL, expires BIGINT NOT NULL, received BOOLEAN NOT NULL,
    UNIQUE (sender, recipient));
INSERT INTO "friends_requests" VALUES(2,1002,1000,'Hello',7,0,1798759974401,4957025574401,0);
CREATE TABLE matchmaking_blocks (pid BIGINT NOT NULL, blocked BIGINT NOT NULL, PRIMARY KEY (pid, blocked));
INSERT INTO "matchmaking_blocks" VALUES(1000,1003);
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
    joined_at BIGINT NOT NULL, brought_by BIGINT NOT NULL DEFAULT 0, by_stranger BOOLEAN NOT NULL DEFAULT FALSE, message TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (gid, pid));
INSERT INTO "matchmaking_seats" VALUES(1,1000,0,1,1798759974034,1798759974034,0,0,'');
INSERT INTO "matchmaking_seats" VALUES(1,1001,0,1,1798759974048,1798759974048,0,0,'');
INSERT INTO "matchmaking_seats" VALUES(2,1000,1798759969504833,1,1,1798759974081,0,0,'');
INSERT INTO "matchmaking_seats" VALUES(2,1001,1798759969504835,1,2,1798759974106,0,0,'');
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
    body BYTEA NOT NULL, creator BIGINT NOT NULL DEFAULT 0, has_host BOOLEAN NOT NULL DEFAULT TRUE, attribute6 BIGINT NOT NULL DEFAULT 0, attribute7 BIGINT NOT NULL DEFAULT 0, attribute8 BIGINT NOT NULL DEFAULT 0, attribute9 BIGINT NOT NULL DEFAULT 0, attribute10 BIGINT NOT NULL DEFAULT 0, attribute11 BIGINT NOT NULL DEFAULT 0, attribute12 BIGINT NOT NULL DEFAULT 0, attribute13 BIGINT NOT NULL DEFAULT 0, attribute14 BIGINT NOT NULL DEFAULT 0, attribute15 BIGINT NOT NULL DEFAULT 0);
INSERT INTO "matchmaking_sessions" VALUES(2,1000,3,0,0,0,0,0,0,0,0,4,1,0,X'',100,1,0,'',2,2,1,NULL,NULL,X'002B00000002000000E803000000000000E8030000000000000000040001000000000000001000000000000000010000008B0000000300000006000000000000000000000000000000000000000000000000000000010000000000000000000000006420000000A5D30799BBD795884833A38EEC02FA17B3D8EDD8338F8BA78E5CCC79A99D455300000000001C0000000200000004004053520003010500404749520001030000000000000036783FAB1F000000010000000000000000010000',1000,1,0,0,0,0,0,0,0,0,0,0);
CREATE TABLE matchmaking_state (last_gid BIGINT NOT NULL, swept_connection BIGINT NOT NULL);
INSERT INTO "matchmaking_state" VALUES(2,0);
CREATE TABLE nexq_bans (
    pid BIGINT NOT NULL, game TEXT NOT NULL, reason TEXT NOT NULL, since BIGINT NOT NULL, expires BIGINT NOT NULL,
    PRIMARY KEY (pid, game));
INSERT INTO "nexq_bans" VALUES(1003,'','Cheating',1798759972741,9223372036854775807);
CREATE TABLE nexq_events (
    id INTEGER PRIMARY KEY, game TEXT NOT NULL, pid BIGINT NOT NULL, type TEXT NOT NULL, lobby BIGINT NOT NULL,
    operator TEXT NOT NULL, details TEXT NOT NULL);
INSERT INTO "nexq_events" VALUES(1841930224737280431,'',0,'command',0,'root','{"command":"player export 1002"}');
INSERT INTO "nexq_events" VALUES(1841930224746496431,'',0,'command',0,'root','{"command":"player export 1003"}');
INSERT INTO "nexq_events" VALUES(1841930224815104431,'',0,'command',0,'root','{"command":"player export 1000"}');
INSERT INTO "nexq_events" VALUES(5073428452107264431,'',1003,'banned',0,'root','{"for":"ever","player":"1003","reason":"Cheating"}');
INSERT INTO "nexq_events" VALUES(5073428452432896431,'switch',1000,'connected',0,'','{"address":"127.0.0.1","endpoint":"secure"}');
INSERT INTO "nexq_events" VALUES(5073428452551680431,'nex2',1000,'connected',0,'','{"address":"127.0.0.1","endpoint":"secure"}');
INSERT INTO "nexq_events" VALUES(5073428452656128431,'nex2',1000,'disconnected',0,'','{"reason":"disconnected"}');
INSERT INTO "nexq_events" VALUES(5073428452662272431,'switch',1000,'disconnected',0,'','{"reason":"disconnected"}');
INSERT INTO "nexq_events" VALUES(5073428453168128431,'nex2',0,'command',0,'root','{"command":"maintenance on"}');
INSERT INTO "nexq_events" VALUES(5073428453236736431,'default',1000,'connected',0,'','{"address":"127.0.0.1","endpoint":"secure"}');
INSERT INTO "nexq_events" VALUES(5073428453237760431,'default',1002,'connected',0,'','{"address":"127.0.0.1","endpoint":"secure"}');
INSERT INTO "nexq_events" VALUES(5073428453239808431,'default',1001,'connected',0,'','{"address":"127.0.0.1","endpoint":"secure"}');
INSERT INTO "nexq_events" VALUES(5073428453470208431,'default',1000,'joined',2,'','{}');
INSERT INTO "nexq_events" VALUES(5073428453488640431,'default',1001,'joined',2,'','{}');
CREATE TABLE nexq_file_holds (holder TEXT PRIMARY KEY, held_until BIGINT NOT NULL);
CREATE TABLE nexq_files (
    name TEXT PRIMARY KEY, state TEXT NOT NULL, file_key TEXT, form_until BIGINT NOT NULL, due BIGINT);
INSERT INTO "nexq_files" VALUES('e964637511804954a9fc005b620154b0','KEPT','e964637511804954a9fc005b620154b0',0,NULL);
INSERT INTO "nexq_files" VALUES('3784a291bea84cfd97b93660203853a7','KEPT','3784a291bea84cfd97b93660203853a7',1798770834471,1798760034545);
INSERT INTO "nexq_files" VALUES('956081ddb7b647d592507edb01d77de9','UPLOADING',NULL,1798770834591,4954530834591);
CREATE TABLE "nexq_history_datastore" (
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
INSERT INTO "nexq_history_datastore" VALUES(1,'0','<< Flyway Baseline >>','BASELINE','<< Flyway Baseline >>',NULL,'','2026-12-31 23:32:51.352',0,1);
INSERT INTO "nexq_history_datastore" VALUES(2,'1','','SQL','V1.sql',1540664418,'','2026-12-31 23:32:51.368',9,1);
CREATE TABLE "nexq_history_friends" (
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
INSERT INTO "nexq_history_friends" VALUES(1,'0','<< Flyway Baseline >>','BASELINE','<< Flyway Baseline >>',NULL,'','2026-12-31 23:32:51.404',0,1);
INSERT INTO "nexq_history_friends" VALUES(2,'1','','SQL','V1.sql',-704532868,'','2026-12-31 23:32:51.416',5,1);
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
INSERT INTO "nexq_history_matchmaking" VALUES(1,'0','<< Flyway Baseline >>','BASELINE','<< Flyway Baseline >>',NULL,'','2026-12-31 23:32:51.026',0,1);
INSERT INTO "nexq_history_matchmaking" VALUES(2,'1','','SQL','V1.sql',-1987702245,'','2026-12-31 23:32:51.106',27,1);
INSERT INTO "nexq_history_matchmaking" VALUES(3,'2','','SQL','V2.sql',-730867944,'','2026-12-31 23:32:51.128',12,1);
INSERT INTO "nexq_history_matchmaking" VALUES(4,'3','','SQL','V3.sql',-1715996425,'','2026-12-31 23:32:51.136',2,1);
CREATE TABLE "nexq_history_nexq_files" (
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
INSERT INTO "nexq_history_nexq_files" VALUES(1,'0','<< Flyway Baseline >>','BASELINE','<< Flyway Baseline >>',NULL,'','2026-12-31 23:32:51.302',0,1);
INSERT INTO "nexq_history_nexq_files" VALUES(2,'1','','SQL','V1.sql',392930332,'','2026-12-31 23:32:51.312',3,1);
CREATE TABLE "nexq_history_nexq_server" (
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
INSERT INTO "nexq_history_nexq_server" VALUES(1,'0','<< Flyway Baseline >>','BASELINE','<< Flyway Baseline >>',NULL,'','2026-12-31 23:32:52.730',0,1);
INSERT INTO "nexq_history_nexq_server" VALUES(2,'1','','SQL','V1.sql',1438069086,'','2026-12-31 23:32:52.737',3,1);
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
INSERT INTO "nexq_history_ranking" VALUES(1,'0','<< Flyway Baseline >>','BASELINE','<< Flyway Baseline >>',NULL,'','2026-12-31 23:32:51.201',0,1);
INSERT INTO "nexq_history_ranking" VALUES(2,'1','','SQL','V1.sql',-1247519485,'','2026-12-31 23:32:51.208',2,1);
INSERT INTO "nexq_history_ranking" VALUES(3,'2','','SQL','V2.sql',1399740145,'','2026-12-31 23:32:51.218',3,1);
CREATE TABLE "nexq_history_ranking2" (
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
INSERT INTO "nexq_history_ranking2" VALUES(1,'0','<< Flyway Baseline >>','BASELINE','<< Flyway Baseline >>',NULL,'','2026-12-31 23:32:51.452',0,1);
INSERT INTO "nexq_history_ranking2" VALUES(2,'1','','SQL','V1.sql',1856731668,'','2026-12-31 23:32:51.458',1,1);
INSERT INTO "nexq_history_ranking2" VALUES(3,'2','','SQL','V2.sql',-1165348390,'','2026-12-31 23:32:51.465',2,1);
CREATE TABLE "nexq_history_rating" (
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
INSERT INTO "nexq_history_rating" VALUES(1,'0','<< Flyway Baseline >>','BASELINE','<< Flyway Baseline >>',NULL,'','2026-12-31 23:32:51.499',0,1);
INSERT INTO "nexq_history_rating" VALUES(2,'1','','SQL','V1.sql',1385610267,'','2026-12-31 23:32:51.505',1,1);
CREATE TABLE "nexq_history_referee" (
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
INSERT INTO "nexq_history_referee" VALUES(1,'0','<< Flyway Baseline >>','BASELINE','<< Flyway Baseline >>',NULL,'','2026-12-31 23:32:51.527',0,1);
INSERT INTO "nexq_history_referee" VALUES(2,'1','','SQL','V1.sql',-1003839120,'','2026-12-31 23:32:51.532',1,1);
CREATE TABLE "nexq_history_subscriber" (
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
INSERT INTO "nexq_history_subscriber" VALUES(1,'0','<< Flyway Baseline >>','BASELINE','<< Flyway Baseline >>',NULL,'','2026-12-31 23:32:51.552',0,1);
INSERT INTO "nexq_history_subscriber" VALUES(2,'1','','SQL','V1.sql',1567080139,'','2026-12-31 23:32:51.557',1,1);
CREATE TABLE "nexq_history_subscription" (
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
INSERT INTO "nexq_history_subscription" VALUES(1,'0','<< Flyway Baseline >>','BASELINE','<< Flyway Baseline >>',NULL,'','2026-12-31 23:32:51.576',0,1);
INSERT INTO "nexq_history_subscription" VALUES(2,'1','','SQL','V1.sql',1692038742,'','2026-12-31 23:32:51.581',1,1);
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
INSERT INTO "nexq_history_utility" VALUES(1,'0','<< Flyway Baseline >>','BASELINE','<< Flyway Baseline >>',NULL,'','2026-12-31 23:32:51.251',0,1);
INSERT INTO "nexq_history_utility" VALUES(2,'1','','SQL','V1.sql',-2032881555,'','2026-12-31 23:32:51.261',2,1);
CREATE TABLE nexq_maintenance (game TEXT PRIMARY KEY);
INSERT INTO "nexq_maintenance" VALUES('nex2');
CREATE TABLE nexq_outbox (
    worker BIGINT NOT NULL, slot INTEGER NOT NULL, sequence BIGINT NOT NULL,
    written_ms BIGINT NOT NULL, result BYTEA NOT NULL, PRIMARY KEY (worker, slot));
INSERT INTO "nexq_outbox" VALUES(-8993608916436133397,0,60,1798759977022,X'01003CC39F7CC1A132000000');
INSERT INTO "nexq_outbox" VALUES(-8993608916436133397,2,183,1798759986002,X'0102B701E18D43CAB8B40D000000');
CREATE TABLE nexq_owner (id INTEGER PRIMARY KEY, lock_key BIGINT NOT NULL, name TEXT NOT NULL);
INSERT INTO "nexq_owner" VALUES(1,4199104656592456731,'the server in run on its machine');
CREATE TABLE nexq_state (access_version BIGINT NOT NULL, events BIGINT NOT NULL);
INSERT INTO "nexq_state" VALUES(2,14);
CREATE TABLE ranking2_common_data (
    pid BIGINT NOT NULL, unique_id BIGINT NOT NULL, name TEXT NOT NULL, mii BYTEA NOT NULL, data BYTEA NOT NULL,
    PRIMARY KEY (pid, unique_id));
INSERT INTO "ranking2_common_data" VALUES(1000,0,'Ann',X'4D',X'00FF');
CREATE TABLE ranking2_entries (
    board BIGINT NOT NULL, sort_key BIGINT NOT NULL, score_id BIGINT NOT NULL,
    PRIMARY KEY (board, sort_key, score_id)) WITHOUT ROWID;
INSERT INTO "ranking2_entries" VALUES(1,4294967253,1);
CREATE TABLE ranking2_scores (
    id INTEGER PRIMARY KEY AUTOINCREMENT, board BIGINT NOT NULL, pid BIGINT NOT NULL, unique_id BIGINT NOT NULL, score BIGINT NOT NULL,
    misc BIGINT NOT NULL, updated BIGINT NOT NULL, UNIQUE (pid, board, unique_id));
INSERT INTO "ranking2_scores" VALUES(1,1,1000,0,42,5,1798759974004);
CREATE TABLE ranking2_seasons (
    board INTEGER PRIMARY KEY AUTOINCREMENT, category BIGINT NOT NULL, season INTEGER NOT NULL, ascending BOOLEAN NOT NULL,
    schedule TEXT NOT NULL, current_at BIGINT NOT NULL, UNIQUE (category, season));
INSERT INTO "ranking2_seasons" VALUES(1,7,0,0,'NEVER 0 0 0',1798759973995);
CREATE TABLE ranking2_tallies (
    board BIGINT NOT NULL, shift INTEGER NOT NULL, prefix BIGINT NOT NULL, scores BIGINT NOT NULL, total BIGINT NOT NULL,
    PRIMARY KEY (board, shift, prefix)) WITHOUT ROWID;
INSERT INTO "ranking2_tallies" VALUES(1,-1,9223371944512978944,1,42);
INSERT INTO "ranking2_tallies" VALUES(1,0,4294967253,1,42);
INSERT INTO "ranking2_tallies" VALUES(1,8,16777215,1,42);
INSERT INTO "ranking2_tallies" VALUES(1,16,65535,1,42);
INSERT INTO "ranking2_tallies" VALUES(1,24,255,1,42);
CREATE TABLE ranking_backlog (
    pid BIGINT NOT NULL,
    category BIGINT NOT NULL,
    unique_id BIGINT NOT NULL,
    score_id BIGINT NOT NULL,
    deletes BOOLEAN NOT NULL,
    group_mask BIGINT NOT NULL,
    group_bytes BIGINT NOT NULL,
    new_param BIGINT,
    PRIMARY KEY (pid, category, unique_id)
) WITHOUT ROWID;
INSERT INTO "ranking_backlog" VALUES(1002,164,0,67,1,0,0,NULL);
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
INSERT INTO "ranking_entries" VALUES(10747904,4294967294,67);
INSERT INTO "ranking_entries" VALUES(10748161,4294967294,67);
INSERT INTO "ranking_entries" VALUES(10748418,4294967294,67);
CREATE TABLE ranking_scores (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    pid BIGINT NOT NULL,
    unique_id BIGINT NOT NULL,
    category BIGINT NOT NULL,
    score BIGINT NOT NULL,
    sort_order TEXT NOT NULL,
    group_values BYTEA NOT NULL,
    param BIGINT NOT NULL,
    updated BIGINT NOT NULL, sent_order TEXT,
    UNIQUE (pid, category, unique_id)
);
INSERT INTO "ranking_scores" VALUES(1,1000,1,7,1000,'DESCENDING',X'0102',-1,1798759973939,'DESCENDING');
INSERT INTO "ranking_scores" VALUES(2,1001,2,7,1001,'DESCENDING',X'0102',-1,1798759973978,'DESCENDING');
INSERT INTO "ranking_scores" VALUES(67,1002,0,164,1,'DESCENDING',X'0102',-1,1798759985963,'DESCENDING');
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
INSERT INTO "ranking_tallies" VALUES(10747904,-1,9223372032559808512,1,1);
INSERT INTO "ranking_tallies" VALUES(10747904,0,4294967294,1,1);
INSERT INTO "ranking_tallies" VALUES(10747904,8,16777215,1,1);
INSERT INTO "ranking_tallies" VALUES(10747904,16,65535,1,1);
INSERT INTO "ranking_tallies" VALUES(10747904,24,255,1,1);
INSERT INTO "ranking_tallies" VALUES(10748161,-1,9223372032559808512,1,1);
INSERT INTO "ranking_tallies" VALUES(10748161,0,4294967294,1,1);
INSERT INTO "ranking_tallies" VALUES(10748161,8,16777215,1,1);
INSERT INTO "ranking_tallies" VALUES(10748161,16,65535,1,1);
INSERT INTO "ranking_tallies" VALUES(10748161,24,255,1,1);
INSERT INTO "ranking_tallies" VALUES(10748418,-1,9223372032559808512,1,1);
INSERT INTO "ranking_tallies" VALUES(10748418,0,4294967294,1,1);
INSERT INTO "ranking_tallies" VALUES(10748418,8,16777215,1,1);
INSERT INTO "ranking_tallies" VALUES(10748418,16,65535,1,1);
INSERT INTO "ranking_tallies" VALUES(10748418,24,255,1,1);
CREATE TABLE rating_common_data (
    pid BIGINT NOT NULL, unique_id BIGINT NOT NULL, data BYTEA NOT NULL, PRIMARY KEY (pid, unique_id));
INSERT INTO "rating_common_data" VALUES(1000,0,X'726174696E67');
CREATE TABLE referee_participants (
    round_id BIGINT NOT NULL REFERENCES referee_rounds ON DELETE CASCADE, pid BIGINT NOT NULL, place INTEGER NOT NULL,
    ended BOOLEAN NOT NULL, PRIMARY KEY (round_id, pid));
INSERT INTO "referee_participants" VALUES(1,1000,0,1);
CREATE TABLE referee_results (
    round_id BIGINT NOT NULL REFERENCES referee_rounds ON DELETE CASCADE, reporter BIGINT NOT NULL, pid BIGINT NOT NULL,
    flags BIGINT NOT NULL, outcome BIGINT NOT NULL, rating_change INTEGER NOT NULL, data BYTEA NOT NULL,
    PRIMARY KEY (round_id, reporter, pid));
INSERT INTO "referee_results" VALUES(1,0,1000,0,1,16,X'776F6E');
CREATE TABLE referee_rounds (
    id INTEGER PRIMARY KEY AUTOINCREMENT, starter BIGINT NOT NULL, gid BIGINT NOT NULL, category BIGINT NOT NULL,
            decided BOOLEAN NOT NULL, due BIGINT NOT NULL);
INSERT INTO "referee_rounds" VALUES(1,1000,2,1,1,4954523574162);
CREATE TABLE referee_stats (
    pid BIGINT NOT NULL, category BIGINT NOT NULL, rating BIGINT NOT NULL, recent TEXT NOT NULL, wins BIGINT NOT NULL,
    losses BIGINT NOT NULL, draws BIGINT NOT NULL, disconnections BIGINT NOT NULL, mismatches BIGINT NOT NULL,
    PRIMARY KEY (pid, category));
INSERT INTO "referee_stats" VALUES(1000,1,1516,'w',1,0,0,0,0);
CREATE TABLE subscriber_posts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, pid BIGINT NOT NULL, message TEXT NOT NULL, data BYTEA NOT NULL, posted BIGINT NOT NULL);
INSERT INTO "subscriber_posts" VALUES(1,1000,'A post',X'706F7374',1798759974191);
CREATE TABLE subscriber_statuses (
    pid BIGINT NOT NULL, status_key INTEGER NOT NULL, data BYTEA NOT NULL, PRIMARY KEY (pid, status_key));
INSERT INTO "subscriber_statuses" VALUES(1000,0,X'737461747573');
CREATE TABLE subscriber_topics (
    post_id BIGINT NOT NULL REFERENCES subscriber_posts ON DELETE CASCADE, topic TEXT NOT NULL, PRIMARY KEY (post_id, topic));
INSERT INTO "subscriber_topics" VALUES(1,'topic');
CREATE TABLE subscription_data (pid BIGINT PRIMARY KEY, data BYTEA NOT NULL, updated BIGINT NOT NULL);
INSERT INTO "subscription_data" VALUES(1000,X'737562736372697074696F6E',1798759974207);
CREATE TABLE subscription_privacy (pid BIGINT PRIMARY KEY, level BIGINT NOT NULL);
INSERT INTO "subscription_privacy" VALUES(1000,2);
CREATE TABLE subscription_targets (pid BIGINT NOT NULL, target BIGINT NOT NULL, added BIGINT NOT NULL, PRIMARY KEY (pid, target));
INSERT INTO "subscription_targets" VALUES(1000,1001,1798759974220);
CREATE TABLE utility_unique_ids (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    password BIGINT NOT NULL,
    acquired_by BIGINT NOT NULL,
    associated_with BIGINT,
    precedence BIGINT
);
INSERT INTO "utility_unique_ids" VALUES(1,2056034918479676791,1000,1000,1);
INSERT INTO "utility_unique_ids" VALUES(2,7838601031117202767,1001,1001,1);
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
CREATE INDEX matchmaking_empty_by_creator ON matchmaking_sessions (creator) WHERE emptied_at IS NOT NULL;
CREATE INDEX matchmaking_seats_brought ON matchmaking_seats (brought_by) WHERE brought_by <> 0;
CREATE INDEX matchmaking_seats_in_turn ON matchmaking_seats (gid, turn, pid);
CREATE INDEX matchmaking_blocks_by_blocked ON matchmaking_blocks (blocked, pid);
CREATE INDEX "nexq_history_ranking_s_idx" ON "nexq_history_ranking" ("success");
CREATE INDEX ranking_scores_unique_id ON ranking_scores (unique_id, category) WHERE unique_id <> 0;
CREATE INDEX ranking_common_data_unique_id ON ranking_common_data (unique_id) WHERE unique_id <> 0;
CREATE INDEX ranking_backlog_category ON ranking_backlog (category);
CREATE INDEX "nexq_history_utility_s_idx" ON "nexq_history_utility" ("success");
CREATE INDEX utility_unique_ids_acquired ON utility_unique_ids (acquired_by);
CREATE INDEX utility_unique_ids_associated ON utility_unique_ids (associated_with, precedence);
CREATE INDEX "nexq_history_nexq_files_s_idx" ON "nexq_history_nexq_files" ("success");
CREATE INDEX nexq_files_due ON nexq_files (due) WHERE due IS NOT NULL;
CREATE INDEX "nexq_history_datastore_s_idx" ON "nexq_history_datastore" ("success");
CREATE INDEX datastore_objects_by_owner ON datastore_objects (owner, slot, size);
CREATE INDEX datastore_objects_by_size ON datastore_objects (size, id);
CREATE INDEX datastore_objects_by_name ON datastore_objects (name, id);
CREATE INDEX datastore_objects_by_type ON datastore_objects (data_type, id);
CREATE INDEX datastore_objects_by_type_created ON datastore_objects (data_type, created, id);
CREATE INDEX datastore_objects_by_created ON datastore_objects (created, id);
CREATE INDEX datastore_objects_by_updated ON datastore_objects (updated, id);
CREATE INDEX datastore_objects_by_expiry ON datastore_objects (expires);
CREATE INDEX datastore_objects_by_referent ON datastore_objects (refer_id) WHERE refer_id <> 0;
CREATE INDEX datastore_objects_by_status ON datastore_objects (status, id) WHERE status <> 0;
CREATE INDEX datastore_tags_by_tag ON datastore_tags (tag, data_id);
CREATE INDEX datastore_recipients_by_pid ON datastore_recipients (pid, kind, data_id);
CREATE INDEX datastore_ratings_by_total ON datastore_ratings (slot, total, data_id);
CREATE INDEX datastore_ratings_by_average ON datastore_ratings (slot, average, data_id);
CREATE INDEX datastore_raters_by_pid ON datastore_raters (pid);
CREATE INDEX datastore_uploads_by_uploader ON datastore_uploads (uploader);
CREATE INDEX datastore_uploads_by_due ON datastore_uploads (due);
CREATE INDEX datastore_notifications_by_pid ON datastore_notifications (pid, id);
CREATE INDEX datastore_mailboxes_behind ON datastore_mailboxes (latest) WHERE latest > written;
CREATE INDEX "nexq_history_friends_s_idx" ON "nexq_history_friends" ("success");
CREATE INDEX friends_players_by_name ON friends_players (name);
CREATE INDEX friends_players_by_local_code ON friends_players (local_code);
CREATE INDEX friends_entries_by_friend ON friends_entries (friend, console, pid);
CREATE INDEX friends_requests_by_recipient ON friends_requests (recipient, id);
CREATE INDEX friends_requests_by_expiry ON friends_requests (expires);
CREATE INDEX "nexq_history_ranking2_s_idx" ON "nexq_history_ranking2" ("success");
CREATE INDEX "nexq_history_rating_s_idx" ON "nexq_history_rating" ("success");
CREATE INDEX "nexq_history_referee_s_idx" ON "nexq_history_referee" ("success");
CREATE INDEX referee_rounds_by_due ON referee_rounds (due);
CREATE INDEX referee_rounds_by_starter ON referee_rounds (starter, gid);
CREATE INDEX referee_participants_by_pid ON referee_participants (pid, round_id);
CREATE INDEX "nexq_history_subscriber_s_idx" ON "nexq_history_subscriber" ("success");
CREATE INDEX subscriber_posts_by_pid ON subscriber_posts (pid, id);
CREATE INDEX subscriber_topics_by_topic ON subscriber_topics (topic, post_id);
CREATE INDEX "nexq_history_subscription_s_idx" ON "nexq_history_subscription" ("success");
CREATE INDEX subscription_data_by_time ON subscription_data (updated);
CREATE INDEX subscription_watchers ON subscription_targets (target, added);
CREATE INDEX "nexq_history_nexq_server_s_idx" ON "nexq_history_nexq_server" ("success");
CREATE INDEX nexq_events_of_players ON nexq_events (pid, id);
CREATE INDEX nexq_events_of_lobbies ON nexq_events (lobby, id) WHERE lobby <> 0;
CREATE INDEX nexq_events_of_operators ON nexq_events (id) WHERE operator <> '';
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('utility_unique_ids',2);
INSERT INTO "sqlite_sequence" VALUES('ranking_scores',67);
INSERT INTO "sqlite_sequence" VALUES('ranking2_seasons',1);
INSERT INTO "sqlite_sequence" VALUES('ranking2_scores',1);
INSERT INTO "sqlite_sequence" VALUES('referee_rounds',1);
INSERT INTO "sqlite_sequence" VALUES('subscriber_posts',1);
INSERT INTO "sqlite_sequence" VALUES('friends_requests',2);
INSERT INTO "sqlite_sequence" VALUES('datastore_notifications',1);
COMMIT;
