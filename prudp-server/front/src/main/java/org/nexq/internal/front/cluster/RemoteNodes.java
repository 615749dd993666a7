package org.nexq.internal.front.cluster;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.TreeMap;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.router.sessions.ClusterEvent;
import org.nexq.internal.router.sessions.SessionDirectory;
import org.nexq.internal.router.sessions.SessionState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps every other node's part of the directory up to date here, and this node's part there. */
final class RemoteNodes {
    private static final Logger LOG = LoggerFactory.getLogger(RemoteNodes.class);

    /** What is held for a node that is out of reach, besides the directory itself. */
    private static final long BACKLOG_BYTES = 32L << 20;

    private static final int ACK_EVERY_BYTES = 256 * 1024;

    private final Map<Long, RemoteNode> byRun = new TreeMap<>();
    private final TicketUses tickets = new TicketUses();
    private final EnvelopeWriter scratch = new EnvelopeWriter();
    private final EnvelopeReader reader = new EnvelopeReader();
    private final long ownRun;
    private final String game;
    private final NatsBus.Sender bus;
    private final SessionDirectory directory;
    private final Revocations revocations;
    private final Queue<ClusterEvent> events;
    private boolean unflushed;

    RemoteNodes(
            long ownRun,
            String game,
            NatsBus.Sender bus,
            SessionDirectory directory,
            Revocations revocations,
            Queue<ClusterEvent> events) {
        this.ownRun = ownRun;
        this.game = game;
        this.bus = bus;
        this.directory = directory;
        this.revocations = revocations;
        this.events = events;
    }

    Collection<RemoteNode> all() {
        return byRun.values();
    }

    /** Says whether the node is new. */
    boolean onHello(Frame.Hello hello, long nowNs) {
        RemoteNode known = byRun.get(hello.from());
        RemoteNode other = known != null ? known : new RemoteNode(hello, new OutStream(ownRun, 0, bus.chunkBytes()));
        if (known == null) {
            byRun.put(hello.from(), other);
            sendDirectory(other);
        }
        if (hello.sinceMs() != other.hello.sinceMs()) {
            forgetSessions(other);
            other.in = new InStream(0);
            other.acknowledged = 0;
            restartStream(other);
        }
        other.hello = hello;
        other.heardNs = nowNs;
        other.referred = 0;
        return known == null;
    }

    void receive(Frame.Ack ack, long nowNs) {
        RemoteNode other = byRun.get(ack.from());
        if (other != null) {
            other.out.acknowledge(ack, nowNs);
            unflushed = true;
        }
    }

    void receive(Frame.Chunk chunk, long nowNs) {
        RemoteNode other = byRun.get(chunk.from());
        if (other == null) {
            return;
        }
        if (chunk.epoch() > other.in.epoch()) {
            forgetSessions(other);
            other.in = new InStream(chunk.epoch());
            other.acknowledged = 0;
        }
        other.ackOwed = true;
        other.in.receive(
                chunk, bytes -> take(other, reader.wrap(bytes, 0, bytes.length).value(Notice.class), nowNs));
        if (other.in.offset() - other.acknowledged >= ACK_EVERY_BYTES) {
            acknowledge(other);
        }
    }

    boolean hasSeen(long ticketUse) {
        return tickets.has(ticketUse);
    }

    void announce(SessionState session) {
        Notice.Present present = present(session);
        tickets.add(present.ticketUse(), session, System.nanoTime());
        sendToAll(present);
    }

    void sendToAll(Notice notice) {
        if (!byRun.isEmpty()) {
            scratch.reset().value(notice);
            byRun.values().forEach(this::writeScratch);
        }
    }

    void sendToOwner(long connection, Notice notice) {
        RemoteNode owner = byRun.get(Runs.owning(connection));
        if (owner != null) {
            scratch.reset().value(notice);
            writeScratch(owner);
        }
    }

    void flush(long nowNs) {
        if (unflushed) {
            unflushed = false;
            byRun.values().forEach(other -> other.out.flush(nowNs, frame -> bus.send(other.hello.node(), frame)));
        }
    }

    /** Acknowledges what has come, and lets the next flush resend what is overdue. */
    void tick(long nowNs) {
        for (RemoteNode other : byRun.values()) {
            if (other.ackOwed) {
                acknowledge(other);
            }
            if (other.out.backlogBytes() > other.backlogLimit) {
                LOG.warn(
                        "Dropped the pushes held for the node {}, which has been out of reach for too long.",
                        other.hello.node());
                restartStream(other);
            }
        }
        tickets.forgetOld(nowNs);
        unflushed = true;
    }

    /** Forgets a run, and returns the sessions that it had. */
    List<SessionState> remove(long run) {
        RemoteNode other = byRun.remove(run);
        if (other == null) {
            return List.of();
        }
        List<SessionState> sessions = forgetSessions(other);
        events.add(new ClusterEvent.Note(
                game,
                "The node " + other.hello.node() + " has left the cluster, with " + sessions.size() + " connections."));
        return sessions;
    }

    void clear() {
        byRun.values().forEach(this::forgetSessions);
        byRun.clear();
    }

    void save(EnvelopeWriter out) {
        tickets.save(out);
        out.list(byRun.values(), (o, other) -> {
            other.out.save(o.value(other.hello));
            other.in.save(o);
            o.number(other.backlogLimit)
                    .number(other.acknowledged)
                    .list(other.sessions.keySet(), EnvelopeWriter::number);
        });
    }

    /** It follows the loading of the directory. */
    void load(EnvelopeReader in, long nowNs) {
        tickets.load(in);
        in.forEach(() -> {
            RemoteNode other = new RemoteNode((Frame.Hello) in.value(Frame.class), OutStream.load(in, ownRun));
            other.in = InStream.load(in);
            other.backlogLimit = in.number();
            other.acknowledged = in.number();
            other.heardNs = nowNs;
            other.ackOwed = true;
            in.list(EnvelopeReader::number)
                    .forEach(id -> other.sessions.put(id, Objects.requireNonNull(directory.byId(id))));
            byRun.put(other.run(), other);
        });
        unflushed = true;
    }

    private void restartStream(RemoteNode other) {
        other.out = new OutStream(ownRun, other.out.epoch() + 1, bus.chunkBytes());
        sendDirectory(other);
    }

    private void take(RemoteNode other, Notice notice, long nowNs) {
        if (notice instanceof Notice.Present present) {
            Peer peer = present.entry().peer();
            SessionState session = other.sessions.get(peer.connection());
            if (session == null) {
                session = new SessionState(peer, present.openedAtMs(), false, present.ticketUse());
                other.sessions.put(session.id(), session);
                directory.add(session);
                SessionState replay = directory.byId(tickets.add(present.ticketUse(), session, nowNs));
                if (replay != null && replay.local()) {
                    events.add(new ClusterEvent.Replayed(replay.id()));
                }
            }
            session.copy(present.entry());
        } else if (notice instanceof Notice.Gone gone) {
            SessionState session = other.sessions.remove(gone.connection());
            if (session != null) {
                directory.remove(session);
            }
        } else if (notice instanceof Notice.Apply apply) {
            events.add(new ClusterEvent.Apply(apply.effect()));
        } else if (notice instanceof Notice.AccessChanged) {
            events.add(new ClusterEvent.AccessChanged());
        } else if (notice instanceof Notice.Revoked revoked) {
            events.add(new ClusterEvent.Revoked(revoked.pid(), revoked.upTo(), revoked.disconnects()));
        }
    }

    private void sendDirectory(RemoteNode other) {
        directory.stream()
                .filter(session -> session.admitted() && Runs.owning(session.id()) == ownRun)
                .forEach(session -> {
                    scratch.reset().value(present(session));
                    writeScratch(other);
                });
        revocations.forEach((pid, upTo) -> {
            scratch.reset().value(new Notice.Revoked(pid, upTo, false));
            writeScratch(other);
        });
        other.backlogLimit = other.out.backlogBytes() + BACKLOG_BYTES;
    }

    private void writeScratch(RemoteNode other) {
        other.out.write(scratch.array(), scratch.length());
        unflushed = true;
    }

    private void acknowledge(RemoteNode other) {
        other.ackOwed = false;
        other.acknowledged = other.in.offset();
        bus.send(other.hello.node(), new Frame.Ack(ownRun, other.in.epoch(), other.in.offset()));
    }

    private List<SessionState> forgetSessions(RemoteNode other) {
        List<SessionState> sessions = List.copyOf(other.sessions.values());
        sessions.forEach(directory::remove);
        other.sessions.clear();
        return sessions;
    }

    private static Notice.Present present(SessionState session) {

        return new Notice.Present(session.entry(), session.openedAtMs(), session.ticketUse());
    }
}
