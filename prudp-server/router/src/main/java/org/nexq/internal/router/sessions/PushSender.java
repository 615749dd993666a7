package org.nexq.internal.router.sessions;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.rmc.DeliveryClass;
import org.nexq.internal.status.Metric;

/** Hands pushes to this node's connections, and reports what became of the tracked ones. */
final class PushSender {
    /** Once this many pushes are held for one connection, the hold ends and they are sent. */
    private static final int MAX_HELD = 1024;

    private record Tracked(Peer recipient, String plugin, long token) {}

    private final Clients clients;
    private final Queue<SessionEvent> events;
    private final Map<Long, Tracked> tracked = new HashMap<>();
    private final Map<Long, List<Effect.Push>> held = new HashMap<>();
    private long lastTrackingId;
    private long sent;
    private long dropped;

    PushSender(Clients clients, Queue<SessionEvent> events) {
        this.clients = clients;
        this.events = events;
    }

    void hold(Peer recipient) {
        held.putIfAbsent(recipient.connection(), new ArrayList<>());
    }

    void release(Peer recipient) {
        List<Effect.Push> waiting = held.remove(recipient.connection());
        if (waiting != null) {
            waiting.forEach(push -> send(push, recipient));
        }
    }

    void send(Effect.Push push, Peer recipient) {
        List<Effect.Push> waiting = held.isEmpty() ? null : held.get(recipient.connection());
        if (waiting != null) {
            waiting.add(push);
            if (waiting.size() == MAX_HELD) {
                release(recipient);
            }
            return;
        }
        long trackingId = ++lastTrackingId;
        if (push.delivery() == DeliveryClass.TRACKED) {
            tracked.put(trackingId, new Tracked(recipient, push.plugin(), push.token()));
        }
        if (clients.push(recipient.connection(), push, trackingId)) {
            sent++;
        } else {
            tracked.remove(trackingId);
            drop(push, recipient.connection(), recipient.pid());
        }
    }

    /** Gives up on a push whose recipient is offline or has no room for it. */
    void drop(Effect.Push push, long connection, long pid) {
        dropped++;
        if (push.delivery() == DeliveryClass.TRACKED) {
            events.add(
                    new SessionEvent(new Event.DeliveryReport(connection, pid, push.token(), false), 0, push.plugin()));
        }
    }

    void onDelivery(long trackingId, boolean acknowledged) {
        Tracked push = tracked.remove(trackingId);
        if (push != null) {
            Peer peer = push.recipient();
            Event report = new Event.DeliveryReport(peer.connection(), peer.pid(), push.token(), acknowledged);
            events.add(new SessionEvent(report, peer.connection(), push.plugin()));
        }
    }

    void report(List<Metric> metrics) {
        String help = "Pushes, counted once for each recipient.";
        metrics.add(Metric.counter("nexq_pushes_total", help, sent).with("outcome", "queued"));
        metrics.add(Metric.counter("nexq_pushes_total", help, dropped).with("outcome", "dropped"));
    }

    void save(EnvelopeWriter out) {
        out.number(lastTrackingId);
        out.list(tracked.entrySet(), (o, push) -> o.number(push.getKey()).value(push.getValue()));
        out.list(
                held.entrySet(),
                (o, pushes) -> o.number(pushes.getKey()).list(pushes.getValue(), EnvelopeWriter::value));
    }

    void load(EnvelopeReader in) {
        lastTrackingId = in.number();
        in.forEach(() -> tracked.put(in.number(), in.value(Tracked.class)));
        in.forEach(() ->
                held.put(in.number(), new ArrayList<>(in.list(each -> (Effect.Push) each.value(Effect.class)))));
    }
}
