package org.nexq.internal.files;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.nexq.api.store.FileStore;
import org.nexq.api.store.Migration;
import org.nexq.api.store.Sql;
import org.nexq.internal.log.Printable;

/**
 * The table that has a row for every file, from before its first byte until after its last. So no crash leaves a file
 * that the clean-up does not know of.
 */
public final class FileTable {
    /** Stands where a plugin's name does, in the history of migrations. */
    public static final String MIGRATIONS = "nexq.files";

    public static final String NAME = "nexq_files";

    /** While a backup has a current row in this table, nothing is deleted. */
    public static final String HOLDS = "nexq_file_holds";

    /**
     * {@code file_key} is set while the file is kept. Until {@code form_until} its form may still bring bytes. At
     * {@code due} the clean-up deletes all but the kept key.
     */
    public static final List<Migration> STEPS = List.of(Migration.of(1, """
            CREATE TABLE nexq_files (
                name TEXT PRIMARY KEY, state TEXT NOT NULL, file_key TEXT, form_until BIGINT NOT NULL, due BIGINT);
            CREATE INDEX nexq_files_due ON nexq_files (due) WHERE due IS NOT NULL;
            CREATE TABLE nexq_file_holds (holder TEXT PRIMARY KEY, held_until BIGINT NOT NULL);
            """));

    /** How long deletion is delayed, so that a download whose URL was just handed out can still begin. */
    private static final Duration GRACE = Duration.ofMinutes(1);

    private static final Pattern KEY = Pattern.compile("([0-9a-f]{32})(\\.[0-9a-f]{8})?");

    enum State {
        UPLOADING,
        KEPT,
        DELETED
    }

    private FileTable() {}

    static String newName() {
        return UUID.randomUUID().toString().replace("-", "");
    }

    public static boolean isKey(String text) {
        return KEY.matcher(text).matches();
    }

    /** Returns a key's upload name. It refuses any other text, so that no key can lead out of the files' directory. */
    static String nameOf(String key) {
        Matcher parts = KEY.matcher(key);
        if (!parts.matches()) {
            throw new IllegalArgumentException("No file has the key " + Printable.of(key) + ".");
        }
        return parts.group(1);
    }

    static void add(Sql sql, String name, boolean hasForm, Instant now) {
        Instant end = now.plus(FileStore.TIME_TO_KEEP).plus(GRACE);
        sql.update(
                "INSERT INTO nexq_files VALUES (?, 'UPLOADING', NULL, ?, ?)", name, hasForm ? end : Instant.EPOCH, end);
    }

    static void keep(Sql sql, String key, Instant now) {
        int kept = sql.update(
                "UPDATE nexq_files SET state = 'KEPT', file_key = ?, due = CASE WHEN form_until > 0 THEN ? END WHERE name = ? AND state = 'UPLOADING'",
                key,
                now.plus(GRACE),
                nameOf(key));
        if (kept == 0) {
            throw new IllegalStateException("The file " + key + " has been kept or deleted already.");
        }
    }

    static void delete(Sql sql, String key, Instant now) {
        sql.update(
                "UPDATE nexq_files SET state = 'DELETED', file_key = NULL, due = ? WHERE name = ?",
                now.plus(GRACE),
                nameOf(key));
    }
}
