package org.nexq.internal.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The table {@code nexq_owner}, which keeps a store to one server. A server that starts cleans up after all earlier
 * connections, so a second one would delete the lobbies of the first.
 *
 * <p>The one row names the owner, and each of its workers holds the owner's key for as long as it lives.
 */
final class OwnerTable {
    private static final Logger LOG = LoggerFactory.getLogger(OwnerTable.class);

    /** An owner whose key is free may be replacing its only worker, or connecting again after an outage. */
    private static final Duration GRACE = Duration.ofSeconds(5);

    private static final long POLL_MS = 250;

    private final Owner self;
    private boolean announced;

    /** The store is in use by another. */
    static final class TakenException extends SQLException {
        private static final long serialVersionUID = 1;

        TakenException(Owner other) {
            super("it is in use by " + other.name() + ". Stop that, give this server another store.url, "
                    + "or make both nodes of one cluster.");
        }
    }

    OwnerTable(Owner self) {
        this.self = self;
    }

    /** Makes the store this server's for as long as the session lasts. */
    void claim(Database database, Database.Session session) throws SQLException, InterruptedException {
        long graceEndsNs = System.nanoTime() + GRACE.toNanos();
        for (int tries = 0; ; tries++) {
            boolean graceOver = System.nanoTime() - graceEndsNs >= 0;
            Owner absent =
                    database.exclusively(session.connection(), "owner", () -> tryClaim(database, session, graceOver));
            if (absent.equals(self)) {
                return;
            }
            if (tries == 0) {
                LOG.info("The store last served {}, which has {} s to come back.", absent.name(), GRACE.toSeconds());
            }
            Thread.sleep(POLL_MS);
        }
    }

    /** Returns the owner after the attempt. */
    private Owner tryClaim(Database database, Database.Session session, boolean graceOver) throws SQLException {
        Connection connection = session.connection();
        Owner last = read(connection);
        if (last != null && last.key() != self.key()) {
            if (session.isHeld(last.key())) {
                throw new TakenException(last);
            }
            // After a reboot a server has its old name and a new key.
            if (!graceOver && !last.name().equals(self.name())) {
                return last;
            }
        }
        session.hold(self.key());
        if (!self.equals(last)) {
            try (PreparedStatement write = connection.prepareStatement("""
                    INSERT INTO nexq_owner VALUES (1, ?, ?)
                    ON CONFLICT (id) DO UPDATE SET lock_key = excluded.lock_key, name = excluded.name""")) {
                write.setLong(1, self.key());
                write.setString(2, self.name());
                write.executeUpdate();
            }
        }
        if (!announced) {
            announced = true;
            boolean isNew = last == null && !hasTable(connection, Migrator.HISTORY + "%");
            LOG.info("The store is {}, which {}.", database.name(), isNew ? "is new" : "has been used before");
        }
        return self;
    }

    static @Nullable Owner read(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            if (!hasTable(connection, "nexq_owner")) {
                statement.execute(
                        "CREATE TABLE nexq_owner (id INTEGER PRIMARY KEY, lock_key BIGINT NOT NULL, name TEXT NOT NULL)");
            }
            try (ResultSet row = statement.executeQuery("SELECT lock_key, name FROM nexq_owner")) {
                return row.next() ? new Owner(row.getLong(1), row.getString(2)) : null;
            }
        }
    }

    private static boolean hasTable(Connection connection, String pattern) throws SQLException {
        return !tables(connection, pattern).isEmpty();
    }

    static List<String> tables(Connection connection, String pattern) throws SQLException {
        List<String> names = new ArrayList<>();
        try (ResultSet tables =
                connection.getMetaData().getTables(null, connection.getSchema(), pattern, new String[] {"TABLE"})) {
            // The schema is a pattern too, in which an underscore stands for any character.
            while (tables.next()) {
                if (Objects.equals(tables.getString("TABLE_SCHEM"), connection.getSchema())) {
                    names.add(tables.getString("TABLE_NAME"));
                }
            }
            return names;
        }
    }
}
