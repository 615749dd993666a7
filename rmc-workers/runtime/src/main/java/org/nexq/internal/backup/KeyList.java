package org.nexq.internal.backup;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The keys or names of a game's files, in a temporary file, so that no snapshot stays open while the files are moved. */
final class KeyList implements Closeable {
    private static final int FETCH_ROWS = 2000;

    private final Path file = Files.createTempFile("nexq-keys-", null);

    interface Action {
        void on(String key) throws IOException, SQLException;
    }

    KeyList() throws IOException {
        file.toFile().deleteOnExit();
    }

    /** Takes the first column of a query. */
    void fill(Connection connection, String query) throws IOException, SQLException {
        try (Statement statement = connection.createStatement();
                BufferedWriter out = Files.newBufferedWriter(file)) {
            statement.setFetchSize(FETCH_ROWS);
            for (ResultSet rows = statement.executeQuery(query); rows.next(); ) {
                out.write(rows.getString(1) + "\n");
            }
        }
    }

    void forEach(Action action) throws IOException, SQLException {
        try (BufferedReader in = Files.newBufferedReader(file)) {
            for (String key = in.readLine(); key != null; key = in.readLine()) {
                action.on(key);
            }
        }
    }

    @Override
    public void close() throws IOException {
        Files.delete(file);
    }
}
