package org.nexq.internal.front;

import io.netty.channel.Channel;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.nexq.internal.config.Config;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.front.control.HostedGame;
import org.nexq.internal.front.transport.net.Descriptors;
import org.nexq.internal.front.transport.net.HandoverSocket;
import org.nexq.internal.process.Threads;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The serving front's side of its replacement; {@link Takeover} is the new front's. It goes on serving until all that
 * is under way can be saved, and then stops between two turns. Unless the new front confirms that it serves, this one
 * goes on as before.
 */
final class Handover {
    enum Outcome {
        WAITING,
        FAILED,
        DONE
    }

    private static final Logger LOG = LoggerFactory.getLogger(Handover.class);

    /** How long an accepted socket has to make its first request. No client can delay a restart for longer. */
    private static final long NEW_SOCKETS_NS = TimeUnit.SECONDS.toNanos(1);

    private static final Duration HOLD_TIME = Duration.ofMillis(500);

    /** How long the new front may be silent while players wait. It is below the shortest timeout of any client. */
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    /** Added for each connection, since the new front's GC pauses grow with their number. */
    private static final Duration TIMEOUT_PER_CONNECTION = Duration.ofNanos(50_000);

    private final FrontParts front;
    private final Channel channel;
    private final Runnable settle;
    private final int[] successors;
    private final List<HostedGame> dropped;
    private final List<HostedGame> removed = new ArrayList<>();
    private final long deadlineNs;
    private long socketsDueNs = Long.MAX_VALUE;

    /** {@code settle} takes in all that other threads have passed to the loop, and leaves the router settled. */
    Handover(FrontParts front, ControlRequest.HandOver request, Channel channel, Runnable settle, long nowNs) {
        this.front = front;
        this.channel = channel;
        this.settle = settle;
        successors =
                front.identities().stream().mapToInt(request.games()::indexOf).toArray();
        for (int game = 0; game < successors.length; game++) {
            if (successors[game] < 0) {
                removed.add(front.games().get(game));
            }
        }
        dropped = front.games().stream()
                .filter(game -> removed.contains(game)
                        || request.dropped().contains(game.config().name()))
                .toList();
        deadlineNs = nowNs + longestWait(front.config()).toNanos();
        setAccepting(false);
        // Their close events run here, under the plugins that knew them.
        dropped.forEach(game -> game.listeners().closeConnections());
    }

    /** An HPP request may run until its deadline, and its worker be replaced after that. */
    private static Duration longestWait(Config config) {
        return config.workers().callTimeout().plusSeconds(10);
    }

    /** Runs between two turns. */
    Outcome advance(long nowNs) {
        Outcome outcome;
        try {
            outcome = channel.isActive() ? attempt(nowNs) : Outcome.FAILED;
        } catch (RuntimeException e) {
            LOG.warn(
                    "The handover has failed, and this front goes on serving: {}",
                    e.getCause() instanceof IOException cause ? cause.getMessage() : e.toString());
            outcome = Outcome.FAILED;
        }
        if (outcome == Outcome.FAILED) {
            channel.close();
            setAccepting(true);
        }
        return outcome;
    }

    private Outcome attempt(long nowNs) {
        Optional<String> awaited = unsavable();
        if (awaited.isEmpty() && socketsDueNs == Long.MAX_VALUE) {
            socketsDueNs = nowNs + NEW_SOCKETS_NS;
            front.games().forEach(game -> game.listeners().setWebSocketsPaused(true));
        }
        if (nowNs >= deadlineNs) {
            HandoverSocket.of(channel).send(awaited.orElse("a moment of quiet").getBytes(StandardCharsets.UTF_8));
            return Outcome.FAILED;
        }
        if (awaited.isPresent()
                || (nowNs < socketsDueNs
                        && front.games().stream()
                                .anyMatch(game -> game.listeners().hasNewSockets()))) {
            return Outcome.WAITING;
        }
        return pause();
    }

    private Outcome pause() {
        List<Runnable> releases = new ArrayList<>();
        try {
            long startNs = System.nanoTime();
            front.network().holdTcp(HOLD_TIME).ifPresent(releases::add);
            settle.run();
            if (releases.isEmpty() || unsavable().isPresent()) {
                return Outcome.WAITING;
            }
            Threads.hold(List.of(front.lanes().thread()), HOLD_TIME).ifPresent(releases::add);
            if (releases.size() < 2) {
                return Outcome.WAITING;
            }
            try {
                transfer(HandoverSocket.of(channel), startNs);
            } catch (RuntimeException e) {
                long pauseNs = System.nanoTime() - startNs;
                front.network().skip(pauseNs);
                throw e;
            }
            releases.clear();
            return Outcome.DONE;
        } finally {
            releases.forEach(Runnable::run);
        }
    }

    private void transfer(HandoverSocket next, long startNs) {
        int connections = front.network().connections();
        next.setTimeout(TIMEOUT.plus(TIMEOUT_PER_CONNECTION.multipliedBy(connections)));
        next.send(new byte[0]);
        save(next, startNs);
        next.receive();
        // From here on the new front may be serving, so this one may resume only if that one exits. The supervisor
        // kills a new front that hangs.
        next.send(new byte[0]);
        next.setTimeout(Duration.ofDays(1));
        next.receive();
    }

    /** {@link Takeover#load} reads it. */
    private void save(HandoverSocket next, long startNs) {
        List<HostedGame> kept =
                front.games().stream().filter(game -> !removed.contains(game)).toList();
        next.send(new EnvelopeWriter()
                .number(startNs)
                .list(
                        kept,
                        (out, game) -> out.integer(successors[front.games().indexOf(game)])
                                .flag(dropped.contains(game)))
                .toByteArray());
        EnvelopeWriter out = new EnvelopeWriter();
        for (HostedGame game : kept) {
            game.clients()
                    .save(
                            out,
                            dropped.contains(game)
                                    ? List.of()
                                    : game.listeners().save(next));
        }
        List<Channel> workers = new ArrayList<>();
        front.jobs().save(out);
        front.router()
                .save(out, successors, worker -> workers.add(front.workers().handOver(worker, out)), startNs);
        front.history().save(out, front.config());
        front.access().save(out);
        front.recent().save(out);
        if (front.node() != null) {
            front.node()
                    .save(out, kept.stream().map(game -> game.config().name()).toList());
        }
        List<Channel> commands = front.control().toPass(channel);
        next.send(out.integer(commands.size()).toByteArray());
        Stream.concat(workers.stream(), commands.stream())
                .forEach(socket -> next.sendDescriptor(Descriptors.of(socket)));
    }

    /** What is under way that the next front could not finish. */
    private Optional<String> unsavable() {
        if (front.games().stream().anyMatch(game -> game.requests().hasHppCalls())) {
            return Optional.of("an HPP request");
        } else if (dropped.stream().anyMatch(game -> game.listeners().server().connections() > 0)
                || removed.stream().anyMatch(game -> game.router().calls().isBusy())) {
            return Optional.of("the calls and close events of the players who must leave");
        } else if (!front.workers().canHandOver()) {
            return Optional.of("room in a worker's lane");
        } else if (!front.history().isQuiet() || !front.access().isQuiet()) {
            return Optional.of("the store");
        }
        return front.router()
                .unsavable()
                .or(() -> socketsDueNs != Long.MAX_VALUE
                                && front.node() != null
                                && front.node().setReaps(false)
                        ? Optional.of("the cluster's leases")
                        : Optional.empty());
    }

    private void setAccepting(boolean accepting) {
        front.games().forEach(game -> game.listeners().setHppPaused(!accepting));
        dropped.forEach(game -> game.listeners().server().setAccepting(accepting));
        removed.forEach(game -> game.router().calls().setAccepting(accepting));
        if (accepting) {
            front.games().forEach(game -> game.listeners().setWebSocketsPaused(false));
            if (front.node() != null) {
                front.node().setReaps(true);
            }
        }
    }
}
