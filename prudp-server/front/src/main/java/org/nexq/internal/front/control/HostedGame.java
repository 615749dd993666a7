package org.nexq.internal.front.control;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.front.transport.ClientTable;
import org.nexq.internal.front.transport.RequestReader;
import org.nexq.internal.front.transport.net.FailureSample;
import org.nexq.internal.front.transport.net.GameListeners;
import org.nexq.internal.router.GameRouter;
import org.nexq.internal.router.sessions.Cluster;
import org.nexq.internal.router.sessions.SessionState;
import org.nexq.internal.status.Metric;

/** All that the front holds for one game. */
public record HostedGame(
        GameConfig config,
        GameRouter router,
        Cluster cluster,
        ClientTable clients,
        RequestReader requests,
        GameListeners listeners) {
    String name() {
        return config.name();
    }

    FailureSample failures() {
        return listeners.failures();
    }

    Stream<Metric> metrics() {
        List<Metric> metrics = new ArrayList<>(listeners.metrics());
        requests.report(metrics);
        router.report(metrics);
        cluster.report(metrics);
        return metrics.stream().map(metric -> metric.in(name()));
    }

    /** Its connections on this node, or those of one player. */
    Stream<SessionState> sessions(@Nullable Long pid) {
        return router.directory().stream()
                .filter(session ->
                        session.local() && (pid == null || session.peer().pid() == pid));
    }

    /** Returns the number of the player's connections that this node knew of. */
    int kickPlayer(long pid) {
        clients.revoke(pid, true);
        List<SessionState> sessions = router.directory().all(pid);
        sessions.forEach(session -> router.apply(new Effect.Disconnect(session.id(), false)));
        return sessions.size();
    }

    int kickConnection(long connection) {
        SessionState session = router.directory().byId(connection);
        if (session == null || session.ended()) {
            return 0;
        }
        router.apply(new Effect.Disconnect(connection, true));
        return 1;
    }
}
