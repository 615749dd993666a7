package org.nexq.internal.python;

import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.nexq.api.Attribute;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Endpoint;
import org.nexq.api.Session;
import org.nexq.internal.config.ClusterConfig;
import org.nexq.internal.engine.call.AttributeCodec;
import org.nexq.internal.engine.call.FrontLink;
import org.nexq.internal.engine.call.PluginServices;
import org.nexq.internal.envelope.Effect;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/**
 * The players who have called a script that keeps state. That state is lost with the interpreter, which would leave
 * them connected without their lobbies and notifications. So each is marked in the directory with the interpreter's id,
 * and the next interpreter's worker disconnects them so that they log in again.
 */
final class KnownPlayers {
    private static final int PAGE = 1000;

    private final Attribute<String> interpreterId;
    private final String own = UUID.randomUUID().toString();
    private final Context context;
    private final FrontLink front;
    private final Set<Long> connections = ConcurrentHashMap.newKeySet();
    private final AttributeCodec attributes;

    KnownPlayers(String script, Context context, PluginServices services) {
        ClusterConfig cluster = services.environment().config().cluster();
        interpreterId =
                Attribute.of("nexq.python." + script + (cluster == null ? "" : "." + cluster.node()), String.class);
        this.context = context;
        front = services.environment().front();
        attributes = services.attributes();
    }

    /** Marks a caller before the script sees them, or refuses one whom an earlier interpreter knew. */
    void markOrRefuse(Call call) throws InterruptedException {
        long connection = call.caller().connectionId();
        if (call.caller().endpoint() == Endpoint.SECURE && !connections.contains(connection)) {
            if (disconnectIfKnownBefore(call.session())) {
                throw new NexException(ResultCode.CORE_OPERATION_ABORTED, "the script has lost its state");
            }
            front.apply(List.of(
                    new Effect.SetAttribute(connection, interpreterId.name(), attributes.encode(interpreterId, own))));
            connections.add(connection);
        }
    }

    void forget(long connection) {
        connections.remove(connection);
    }

    /** It runs on a thread of its own, and tries until the directory has answered. */
    void disconnectThoseKnownBefore() {
        try {
            for (long after = 0; ; ) {
                try {
                    List<Session> page = context.sessions().list(after, PAGE);
                    if (page.isEmpty()) {
                        return;
                    }
                    for (Session session : page) {
                        disconnectIfKnownBefore(session);
                    }
                    after = page.get(page.size() - 1).pid();
                } catch (NexException | IllegalStateException notYet) {
                    Thread.sleep(100);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean disconnectIfKnownBefore(Session session) throws InterruptedException {
        boolean known = session.get(interpreterId)
                .filter(interpreter -> !interpreter.equals(own))
                .isPresent();
        if (known) {
            front.apply(List.of(new Effect.Disconnect(session.connectionId(), false)));
        }
        return known;
    }
}
