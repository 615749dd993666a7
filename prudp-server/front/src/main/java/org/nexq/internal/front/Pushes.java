package org.nexq.internal.front;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.Metric;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.front.dispatch.Dispatcher;
import org.nexq.internal.prudp.Delivery;
import org.nexq.internal.rmc.RmcWriter;
import org.nexq.model.Game;

/** Sends pushes to this node's clients, each in the encoding that it reads, and follows the tracked ones. */
final class Pushes {
    private record Tracked(Client client, String plugin, long token) {}

    private final Game game;
    private final Supplier<Dispatcher> dispatcher;
    private final RmcWriter writer;
    private final Map<Long, Tracked> tracked = new HashMap<>();
    private long lastTrackingId;
    private int lastCallId;
    private long sent;
    private long dropped;

    Pushes(Game game, Supplier<Dispatcher> dispatcher) {
        this.game = game;
        this.dispatcher = dispatcher;
        writer = new RmcWriter(game);
    }

    void send(Effect.Push push, Client client) {
        byte[] body = push.bodyWithHeaders() != null && game.hasStructureHeaders(client.connection.minorVersion())
                ? push.bodyWithHeaders()
                : push.body();
        if (game.rmcFormat() == Game.RmcFormat.VERBOSE) {
            writer.request(push.protocolName(), push.methodName(), ++lastCallId, body, 0, body.length);
        } else {
            writer.request(push.protocol(), push.method(), ++lastCallId, body, 0, body.length);
        }
        Delivery delivery = switch (push.assurance()) {
            case RELIABLE -> Delivery.RELIABLE;
            case UNRELIABLE -> Delivery.UNRELIABLE;
            case TRACKED -> Delivery.TRACKED;
        };
        if (!client.connection.send(writer.array(), 0, writer.length(), delivery, ++lastTrackingId)) {
            drop(push, client.session.id(), client.session.peer().pid());
            return;
        }
        sent++;
        if (delivery == Delivery.TRACKED) {
            tracked.put(lastTrackingId, new Tracked(client, push.plugin(), push.token()));
        }
    }

    /** Gives up on a push whose recipient is offline or has no room for it. */
    void drop(Effect.Push push, long connection, long pid) {
        dropped++;
        if (push.assurance() == Effect.Assurance.TRACKED) {
            dispatcher.get().postTo(push.plugin(), new Event.Verdict(connection, pid, push.token(), false), null);
        }
    }

    void settle(long trackingId, boolean acknowledged) {
        Tracked push = tracked.remove(trackingId);
        if (push != null) {
            Peer peer = push.client().session.peer();
            Event verdict = new Event.Verdict(peer.connection(), peer.pid(), push.token(), acknowledged);
            dispatcher.get().postTo(push.plugin(), verdict, push.client().line);
        }
    }

    void report(List<Metric> metrics) {
        String help = "Pushes, counted once for each recipient.";
        metrics.add(Metric.counter("nexq_pushes_total", help, (double) sent).with("outcome", "queued"));
        metrics.add(Metric.counter("nexq_pushes_total", help, (double) dropped).with("outcome", "dropped"));
    }
}
