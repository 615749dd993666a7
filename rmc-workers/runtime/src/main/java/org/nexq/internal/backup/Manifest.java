package org.nexq.internal.backup;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.nexq.api.store.SqlDialect;

/**
 * What a backup holds. It is the archive's entry {@code manifest.json}, whose names are a stored format.
 *
 * @param nexq the release that wrote it
 * @param dialect the database that it came from
 */
record Manifest(String format, int version, String nexq, String time, SqlDialect dialect, List<Part> parts) {
    static final String ENTRY = "manifest.json";
    static final String FORMAT = "nexq-backup";
    static final int VERSION = 1;

    /**
     * One SQLite file or PostgreSQL schema. That of the game {@code default} has the server's own tables too.
     *
     * @param migrations for each history of migrations, the checksum of each step that has run
     * @param sequences the last value of each PostgreSQL sequence that belongs to no column
     * @param files null if the game keeps none
     */
    record Part(
            String game,
            Map<String, SortedMap<Integer, Integer>> migrations,
            List<Table> tables,
            Map<String, Long> sequences,
            @Nullable StoredFiles files) {}

    /** {@code entry} names a {@link FileEntry}. */
    record StoredFiles(String entry, long count) {}

    /** {@code entry} names the archive's entry with the rows. */
    record Table(String name, List<Column> columns, String entry, long rows) {}

    /**
     * @param key its place in the primary key, from 1, or 0
     * @param lastId the highest value that the database has ever counted it up to, or null if it does not count it up
     */
    record Column(String name, Type type, int key, @Nullable Long lastId) {}

    /** What both databases can hold. A value of any other type travels as its text. */
    enum Type {
        BIGINT,
        BOOLEAN,
        FLOAT8,
        BYTEA,
        TEXT;

        static Type of(String declared) {
            String name = declared.toLowerCase(Locale.ROOT);
            if (name.matches("(big|small|tiny)?int(eger|[248])?")) {
                return BIGINT;
            } else if (name.matches("real|float[48]?|double( precision)?")) {
                return FLOAT8;
            }
            return name.matches("bool(ean)?") ? BOOLEAN : name.matches("bytea|blob") ? BYTEA : TEXT;
        }
    }
}
