package org.nexq.internal.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Prepares statements on one connection, and keeps those used last. PostgreSQL's driver does that itself. SQLite's
 * parses and plans each one afresh, which can take longer than to run it.
 */
final class Statements {
    /** Longer SQL mostly has a long list spread into it, and is unlikely to come again. */
    private static final int LONGEST_KEPT_SQL = 4096;

    interface Use<T> {
        T of(PreparedStatement statement) throws SQLException;
    }

    private final Map<String, PreparedStatement> kept = new LinkedHashMap<>();
    private final Connection connection;
    private final int capacity;

    Statements(Connection connection, int capacity) {
        this.connection = connection;
        this.capacity = capacity;
    }

    /** Runs a query for one boolean. */
    static boolean queryBoolean(Connection connection, String sql, Object... arguments) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            BoundStatement.bind(statement, List.of(arguments));
            try (ResultSet row = statement.executeQuery()) {
                return row.next() && row.getBoolean(1);
            }
        }
    }

    static boolean execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.execute(sql);
        }
    }

    Connection connection() {
        return connection;
    }

    /** A statement is taken out while in use, since a row's mapper may run the same SQL again. */
    <T> T with(String sql, Use<T> use) throws SQLException {
        PreparedStatement statement = kept.remove(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
        }
        boolean keep = false;
        try {
            T result = use.of(statement);
            keep = capacity > 0 && sql.length() <= LONGEST_KEPT_SQL && !kept.containsKey(sql);
            return result;
        } finally {
            if (keep) {
                keep(sql, statement);
            } else {
                statement.close();
            }
        }
    }

    private void keep(String sql, PreparedStatement statement) throws SQLException {
        statement.clearParameters();
        kept.put(sql, statement);
        if (kept.size() > capacity) {
            Iterator<PreparedStatement> oldestFirst = kept.values().iterator();
            PreparedStatement oldest = oldestFirst.next();
            oldestFirst.remove();
            oldest.close();
        }
    }
}
