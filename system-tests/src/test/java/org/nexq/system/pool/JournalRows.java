package org.nexq.system.pool;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.nexq.client.NexClient;
import org.nexq.model.NexReader;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Rows;

/** What the {@link Journal} has written and pushed, as seen from outside the server. */
final class JournalRows {
    private JournalRows() {}

    static Connection connect(RealServer server) throws SQLException {
        return DriverManager.getConnection(url(server));
    }

    private static String url(RealServer server) {
        return Objects.requireNonNullElseGet(
                server.config().store().url(),
                () -> "jdbc:sqlite:" + server.state().database());
    }

    static List<Long> all(RealServer server) {
        return select(server, "SELECT id FROM journal");
    }

    static boolean has(RealServer server, Attempt attempt) {
        return !select(server, "SELECT id FROM journal WHERE id = " + attempt.id)
                .isEmpty();
    }

    static List<Long> select(RealServer server, String sql) {
        return select(url(server), sql);
    }

    static List<Long> select(String url, String sql) {
        return Rows.firstColumn(url, sql).stream().map(Long::valueOf).toList();
    }

    /** Takes the ids that were pushed to a client. A call goes first, whose reply follows them all. */
    static List<Long> pushedTo(NexClient client) {
        Attempt.send(client, Witness.QUICK, 0).outcome();
        return client.drainPushes().stream()
                .map(push -> new NexReader(push.body(), client.encoding()).u64())
                .toList();
    }
}
