package org.nexq.plugins.datastore;

import org.nexq.api.store.Migration;

/** The plugin's tables. */
final class DataStoreSchema {
    private static final String TABLES = """
            CREATE TABLE datastore_objects (
                id %1$s PRIMARY KEY, owner BIGINT NOT NULL, size BIGINT NOT NULL, name TEXT %2$s NOT NULL,
                data_type INTEGER NOT NULL, meta_binary BYTEA NOT NULL, access TEXT NOT NULL, update_access TEXT NOT NULL,
                created BIGINT NOT NULL, updated BIGINT NOT NULL, period INTEGER NOT NULL, status INTEGER NOT NULL,
                referred_count BIGINT NOT NULL, refer_id BIGINT NOT NULL, flags BIGINT NOT NULL, referred BIGINT NOT NULL,
                expires BIGINT NOT NULL, access_password BIGINT NOT NULL, update_password BIGINT NOT NULL,
                version BIGINT NOT NULL, file TEXT NOT NULL, complete BOOLEAN NOT NULL, held BOOLEAN NOT NULL,
                slot INTEGER NOT NULL);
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
            CREATE TABLE datastore_tags (
                data_id %3$s, tag TEXT NOT NULL, place INTEGER NOT NULL, PRIMARY KEY (data_id, tag)) %4$s;
            CREATE INDEX datastore_tags_by_tag ON datastore_tags (tag, data_id);
            CREATE TABLE datastore_recipients (
                data_id %3$s, kind TEXT NOT NULL, pid BIGINT NOT NULL, place INTEGER NOT NULL,
                PRIMARY KEY (data_id, kind, pid)) %4$s;
            CREATE INDEX datastore_recipients_by_pid ON datastore_recipients (pid, kind, data_id);
            CREATE TABLE datastore_ratings (
                data_id %3$s, slot INTEGER NOT NULL, flags INTEGER NOT NULL, range_flags INTEGER NOT NULL,
                lock_type INTEGER NOT NULL, initial_value BIGINT NOT NULL, min_value INTEGER NOT NULL,
                max_value INTEGER NOT NULL, lock_hour INTEGER NOT NULL, lock_duration INTEGER NOT NULL,
                total BIGINT NOT NULL, rating_count BIGINT NOT NULL, average DOUBLE PRECISION NOT NULL,
                PRIMARY KEY (data_id, slot)) %4$s;
            CREATE INDEX datastore_ratings_by_total ON datastore_ratings (slot, total, data_id);
            CREATE INDEX datastore_ratings_by_average ON datastore_ratings (slot, average, data_id);
            CREATE TABLE datastore_raters (
                data_id %3$s, slot INTEGER NOT NULL, pid BIGINT NOT NULL, last_value INTEGER NOT NULL,
                total BIGINT NOT NULL, rating_count BIGINT NOT NULL, locked_until BIGINT NOT NULL,
                PRIMARY KEY (data_id, slot, pid)) %4$s;
            CREATE INDEX datastore_raters_by_pid ON datastore_raters (pid);
            CREATE TABLE datastore_uploads (
                data_id %3$s, uploader BIGINT NOT NULL, version BIGINT NOT NULL, file TEXT NOT NULL, size INTEGER NOT NULL,
                slot INTEGER NOT NULL, delete_last BOOLEAN NOT NULL, started BIGINT NOT NULL, due BIGINT NOT NULL,
                done BOOLEAN NOT NULL, PRIMARY KEY (data_id, uploader));
            CREATE INDEX datastore_uploads_by_uploader ON datastore_uploads (uploader);
            CREATE INDEX datastore_uploads_by_due ON datastore_uploads (due);
            CREATE TABLE datastore_notifications (id ${id}, pid BIGINT NOT NULL, data_id %3$s, UNIQUE (data_id, pid));
            CREATE INDEX datastore_notifications_by_pid ON datastore_notifications (pid, id);
            CREATE TABLE datastore_mailboxes (
                pid BIGINT PRIMARY KEY, file TEXT NOT NULL, latest BIGINT NOT NULL, written BIGINT NOT NULL);
            CREATE INDEX datastore_mailboxes_behind ON datastore_mailboxes (latest) WHERE latest > written;
            CREATE TABLE datastore_ids (next_id BIGINT NOT NULL);
            INSERT INTO datastore_ids VALUES (1000000);
            """;

    private static final String OBJECT = "BIGINT NOT NULL REFERENCES datastore_objects ON DELETE CASCADE";

    /** SQLite's INTEGER has 64 bits, and as a primary key it needs no index. Both databases order names by their bytes. */
    static final Migration FIRST = Migration.of(
            1,
            TABLES.formatted("INTEGER", "", OBJECT, "WITHOUT ROWID"),
            TABLES.formatted("BIGINT", "COLLATE \"C\"", OBJECT, ""));

    private DataStoreSchema() {}
}
