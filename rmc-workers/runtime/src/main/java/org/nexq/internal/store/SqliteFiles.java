package org.nexq.internal.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import org.nexq.internal.config.PercentEncoding;
import org.slf4j.LoggerFactory;

/** A SQLite database's file, and those that lie beside it. */
record SqliteFiles(Path database) {
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rw-------");

    static final FileAttribute<?> PRIVATE = PosixFilePermissions.asFileAttribute(OWNER_ONLY);

    static SqliteFiles of(Connection connection) throws SQLException, IOException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("PRAGMA database_list")) {
            if (!row.next() || row.getString("file").isEmpty()) {
                throw new SQLException("store.url must name a file, which all workers can share");
            }
            return new SqliteFiles(Path.of(row.getString("file")).toRealPath());
        }
    }

    /** Reads the path from a URL, whose file need not exist. */
    static SqliteFiles named(String url) {
        String location = url.substring("jdbc:sqlite:".length()).split("\\?", 2)[0];
        return new SqliteFiles(Path.of(
                location.startsWith("file:")
                        ? PercentEncoding.decode(location.replaceFirst("^file:(//[^/]*)?", ""))
                        : location));
    }

    Path index() {
        return beside("-shm");
    }

    Path log() {
        return beside("-wal");
    }

    Path turn() {
        return beside("-turn");
    }

    Path owner() {
        return beside("-owner");
    }

    /**
     * Gives mode 0600 to a new database, and to files that everybody can read. Access for a group alone is the
     * operator's choice. SQLite gives the files that it makes later the database's mode.
     */
    void makePrivate() {
        for (Path file : List.of(database, log(), index(), turn())) {
            try {
                if (Files.exists(file)
                        && (Files.size(database) == 0
                                || Files.getPosixFilePermissions(file).contains(PosixFilePermission.OTHERS_READ))) {
                    Files.setPosixFilePermissions(file, OWNER_ONLY);
                }
            } catch (IOException e) {
                LoggerFactory.getLogger(SqliteFiles.class).warn("Cannot give {} mode 0600: {}", file, e.toString());
            }
        }
    }

    private Path beside(String suffix) {
        return Path.of(database + suffix);
    }
}
