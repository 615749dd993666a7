package org.nexq.internal.router.sessions;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.config.LimitsConfig;
import org.nexq.internal.envelope.Audience;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.status.Metric;
import org.slf4j.Logger;

/** Applies workers' outboxes, each effect on the node that holds its connection. */
public final class EffectApplier {

    private final Logger log;
    private final LimitsConfig limits;
    private final SessionDirectory directory;
    private final Clients clients;
    private final Cluster cluster;
    private final History history;
    private final Queue<SessionEvent> events = new ArrayDeque<>();
    private final PushSender pushes;

    public EffectApplier(
            GameConfig game,
            LimitsConfig limits,
            SessionDirectory directory,
            Clients clients,
            Cluster cluster,
            History history) {
        this.history = history;
        log = game.logger(EffectApplier.class.getName());
        this.limits = limits;
        this.directory = directory;
        this.clients = clients;
        this.cluster = cluster;
        pushes = new PushSender(clients, events);
    }

    /** Applies the directory writes of an outbox, which come before its reply. */
    public void applyWrites(List<Effect> outbox) {
        for (int i = 0; i < outbox.size(); i++) {
            if (outbox.get(i) instanceof Effect.Write write) {
                apply(write);
            }
        }
    }

    /** Applies the rest of an outbox, which comes after its reply. {@code caller} is a pid, or 0. */
    public void applyRest(List<Effect> outbox, long caller) {
        for (int i = 0; i < outbox.size(); i++) {
            Effect effect = outbox.get(i);
            if (effect instanceof Effect.Push push && push.audience() instanceof Audience.Topic) {
                cluster.sendToAll(push);
            }
            if (effect instanceof Effect.Report report) {
                history.report(report, caller);
            } else if (!(effect instanceof Effect.Write)) {
                apply(effect);
            }
        }
    }

    /** Applies one effect. One for another node's connection goes on to that node; one for a topic stays on this. */
    public void apply(Effect effect) {
        if (effect instanceof Effect.Push push) {
            push(push);
            return;
        }
        SessionState session = directory.find(effect.audience());
        if (session == null) {
            return;
        }
        if (!session.local()) {
            cluster.sendToOwner(session, effect);
        } else if (effect instanceof Effect.Disconnect disconnect) {
            clients.kick(session.id(), disconnect.revokes());
        } else if (effect instanceof Effect.TokenShown) {
            if (directory.admit(session)) {
                announce(session);
            }
        } else {
            write(session, effect);
        }
    }

    /** Tells the other nodes and the plugins that a player has come online. */
    public void announce(SessionState session) {
        cluster.publish(session);
        history.connected(session.peer());
        events.add(new SessionEvent(new Event.Connected(session.peer()), session.id(), null));
    }

    /** Keeps the pushes to a connection back, in their order, until {@link #releasePushes}. */
    public void holdPushes(Peer recipient) {
        pushes.hold(recipient);
    }

    public void releasePushes(Peer recipient) {
        pushes.release(recipient);
    }

    public void onDelivery(long trackingId, boolean acknowledged) {
        pushes.onDelivery(trackingId, acknowledged);
    }

    public boolean hasEvents() {
        return !events.isEmpty();
    }

    /** The oldest event that has not been taken yet, or null. */
    public @Nullable SessionEvent pollEvent() {
        return events.poll();
    }

    public void report(List<Metric> metrics) {
        pushes.report(metrics);
    }

    /** Writes the pushes that are held or tracked. No event may be waiting. */
    public void save(EnvelopeWriter out) {
        pushes.save(out);
    }

    public void load(EnvelopeReader in) {
        pushes.load(in);
    }

    private void push(Effect.Push push) {
        if (push.audience() instanceof Audience.Topic topic) {
            directory.subscribers(topic.name()).forEach(session -> pushes.send(push, session.peer()));
            return;
        }
        SessionState session = directory.find(push.audience());
        if (session == null) {
            long connection = push.audience() instanceof Audience.OneConnection one ? one.connection() : 0;
            pushes.drop(push, connection, push.audience() instanceof Audience.Player player ? player.pid() : 0);
        } else if (session.local()) {
            pushes.send(push, session.peer());
        } else {
            cluster.sendToOwner(session, push.to(new Audience.OneConnection(session.id())));
        }
    }

    /** The handler has committed already and cannot be failed, so a connection whose entry grows too large is ended. */
    private void write(SessionState session, Effect write) {
        boolean fits = true;
        if (write instanceof Effect.SetStationUrls urls) {
            fits = session.setStationUrls(urls.urls(), limits.sessionBytes());
        } else if (write instanceof Effect.SetAttribute attribute) {
            fits = session.setAttribute(attribute.key(), attribute.value(), limits.sessionBytes());
        } else if (write instanceof Effect.SetSubscribed change && change.subscribed()) {
            fits = directory.subscribe(session, change.topic(), limits.topicsPerConnection());
        } else if (write instanceof Effect.SetSubscribed change) {
            directory.unsubscribe(session, change.topic());
        }
        if (session.ended()) {
            return;
        }
        boolean shared = !(write instanceof Effect.SetSubscribed);
        if (!fits) {
            log.warn(
                    "Disconnecting player {}, whose directory entry is over {}.",
                    Long.toUnsignedString(session.peer().pid()),
                    shared ? "limits.session-bytes" : "limits.topics-per-connection");
            clients.evict(session.id());
        } else if (shared) {
            cluster.publish(session);
        }
    }
}
