package org.nexq.internal.front;

import io.netty.channel.Channel;
import io.netty.channel.epoll.EpollDomainSocketChannel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.control.Registration;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.front.control.HostedGame;
import org.nexq.internal.front.transport.net.HandoverSocket;
import org.nexq.internal.lane.Lane;
import org.nexq.internal.lane.LanePosition;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.Threads;
import org.nexq.internal.prudp.Connection;
import org.nexq.internal.router.calls.CallQueue;
import org.nexq.internal.router.calls.Requester;
import org.nexq.internal.router.sessions.SessionState;
import org.nexq.internal.router.workers.WorkerHandle;
import org.nexq.internal.router.workers.WorkerRegistry;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A new front's side of a {@link Handover}. Until its last message to the serving front it changes nothing that a
 * client or a worker could see, so it may die at any point before that. Its loop does not turn meanwhile.
 */
final class Takeover {
    private static final Logger LOG = LoggerFactory.getLogger(Takeover.class);

    /** A property that names a stage, at which the process then kills itself. It is for tests. */
    private static final String KILL_AT = System.getProperty("nexq.takeover.kill-at", "");

    private final FrontParts front;
    private final List<Channel> workerSockets = new ArrayList<>();
    private final List<Integer> commandSockets = new ArrayList<>();
    private List<WorkerHandle> workers = List.of();
    private long pausedNs;

    Takeover(FrontParts front) {
        this.front = front;
    }

    /**
     * Returns once this front is the serving one.
     *
     * @param bind binds the config's listeners
     * @throws Failure if the other front goes on serving. Nothing may be closed then, since some of it is still that
     *     front's.
     */
    void run(List<String> dropped, Runnable bind) {
        try {
            reach("standby");
            HandoverSocket previous = HandoverSocket.connect(front.state().frontSocket());
            // The serving front and the supervisor put a limit on every wait, so none is needed here.
            previous.setTimeout(Duration.ofDays(1));
            previous.request(new ControlRequest.PassListeners());
            front.network().listening().inherit(previous);
            bind.run();
            reach("listeners");
            Runnable releaseLanes = Threads.hold(List.of(front.lanes().thread()), Duration.ofSeconds(10))
                    .orElseThrow(() -> new IOException("its lanes are busy"));
            if (front.node() != null) {
                front.node().listen();
            }
            previous.request(new ControlRequest.HandOver(front.identities(), dropped));
            reach("asked");
            String awaited = new String(previous.receive(), StandardCharsets.UTF_8);
            if (!awaited.isEmpty()) {
                throw Failure.runtime("The serving front waited in vain for " + awaited + ".");
            }
            load(previous);
            reach("loaded");
            previous.send(new byte[0]);
            previous.receive();
            reach("confirmed");
            previous.send(new byte[0]);
            previous.close();
            releaseLanes.run();
            resume();
        } catch (IOException | UncheckedIOException e) {
            throw Failure.runtime(
                    "The new front cannot take over",
                    e instanceof UncheckedIOException ? Objects.requireNonNull(e.getCause()) : e);
        }
    }

    private void load(HandoverSocket previous) {
        EnvelopeReader games = previous.receiveEnvelope();
        pausedNs = games.number();
        reach("paused");
        Map<Integer, List<Connection>> connections = new LinkedHashMap<>();
        List<HostedGame> emptied = new ArrayList<>();
        games.forEach(() -> {
            int number = games.integer();
            HostedGame game = front.games().get(number);
            boolean dropped = games.flag();
            connections.put(number, dropped ? List.of() : game.listeners().load(previous));
            if (dropped) {
                emptied.add(game);
            }
            while (game.cluster().pollEvent() != null) {
                // Discard the start-up events. They report the previous front's connections as lost, but those live on.
            }
        });
        reach("connections");

        EnvelopeReader in = previous.receiveEnvelope();
        Map<Integer, BiFunction<SessionState, CallQueue, Requester>> requesters = new HashMap<>();
        connections.forEach((number, loaded) ->
                requesters.put(number, front.games().get(number).requests().load(in, loaded)));
        // The new core does not know which tickets the old one has seen used.
        emptied.forEach(game -> game.clients().revokeAll());
        front.jobs().load(in);
        workers = front.router()
                .load(
                        in,
                        game -> Objects.requireNonNull(requesters.get(game)),
                        worker -> adopt(worker, in.value(LanePosition.class), previous.receiveDescriptor()),
                        System.nanoTime());
        front.history().load(in, front.config());
        front.access().load(in);
        front.recent().load(in);
        if (front.node() != null) {
            front.node().load(in);
        }
        for (int left = in.integer(); left > 0; left--) {
            commandSockets.add(previous.receiveDescriptor());
        }
    }

    private WorkerRegistry.Attachment adopt(Registration worker, LanePosition position, int descriptor) {
        try {
            Lane lane = front.lanes().adopt(position);
            Channel socket = new EpollDomainSocketChannel(descriptor);
            workerSockets.add(socket);
            return new WorkerRegistry.Attachment(lane, front.workers().add(worker, lane, socket));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void resume() throws IOException {
        front.network().skip(System.nanoTime() - pausedNs);
        for (int i = 0; i < workers.size(); i++) {
            front.control().adopt(workerSockets.get(i), workers.get(i));
        }
        front.control().adopt(commandSockets, front.state().frontSocket());
    }

    /** Follows the first turn. */
    void report() {
        LOG.info(
                "Took over {} connections, after a pause of {} ms.",
                front.network().connections(),
                TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - pausedNs));
    }

    private static void reach(String stage) {
        if (stage.equals(KILL_AT)) {
            Runtime.getRuntime().halt(128 + 9);
        }
    }
}
