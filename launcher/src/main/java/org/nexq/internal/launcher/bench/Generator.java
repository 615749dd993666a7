package org.nexq.internal.launcher.bench;

import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.client.UdpLinks;
import org.nexq.internal.client.WebSocketLink;
import org.nexq.internal.process.Failure;
import org.nexq.model.ResultCode;

/**
 * Runs all the clients on the calling thread, without garbage, so that it takes as little as it can from a server on
 * the same cores. Free clients take turns. At a fixed rate a call's latency counts from when it was due, so a server
 * that stalls is charged for the calls that it kept from being sent.
 */
final class Generator implements Load, BenchProtocol.Listener {
    static final long SECOND_NS = 1_000_000_000;

    /** The most handshakes at once, so that connecting does not overflow the server's receive buffer. */
    private static final int MAX_HANDSHAKES = 100;

    private static final long FINISH_NS = 25 * SECOND_NS;
    private static final long DISCONNECT_NS = 3 * SECOND_NS;

    /** A selector waits in whole milliseconds, so for a shorter wait the thread parks between polls. */
    private static final long SELECTOR_GRAIN_NS = 1_000_000;

    private static final long PARK_NS = 20_000;

    /**
     * @param inFlight the most calls at once; 0 for clients that only stay connected
     * @param rate calls per second, or 0 to call as fast as replies come
     */
    record Plan(
            InetSocketAddress server,
            @Nullable InetAddress source,
            boolean webSocket,
            @Nullable SslContext tls,
            int connections,
            int inFlight,
            int rate,
            @Nullable BadNetwork network) {}

    private final Plan plan;
    private final BenchProtocol protocol;
    private final Schedule schedule;
    private final ManualIoEventLoop loop = new ManualIoEventLoop(Thread.currentThread(), NioIoHandler.newFactory());
    private final UdpLinks udp = new UdpLinks(loop);
    private final List<BenchClient> clients = new ArrayList<>();
    private final ArrayDeque<BenchClient> free = new ArrayDeque<>();
    private final CallResults results = new CallResults();
    private int connecting;
    private int open;
    private int inFlight;
    private int lastCallId;
    private boolean closing;
    private boolean unserved;
    private @Nullable String connectFailure;

    Generator(Plan plan, Function<BenchProtocol.Listener, BenchProtocol> protocols) {
        this.plan = plan;
        schedule = new Schedule(plan.rate());
        protocol = protocols.apply(this);
    }

    @Override
    public void connect() {
        while (clients.size() < plan.connections() || connecting > 0) {
            while (clients.size() < plan.connections() && connecting < MAX_HANDSHAKES) {
                addClient();
            }
            turn(connecting > 0 ? Long.MAX_VALUE : 0);
            if (connectFailure != null) {
                throw Failure.runtime("Cannot connect to port %d of %s, with %,d clients connected: %s."
                        .formatted(plan.server().getPort(), plan.server().getHostString(), open, connectFailure));
            }
        }
    }

    @Override
    public void idleUntil(BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            turn(System.nanoTime() + SECOND_NS / 50);
        }
    }

    @Override
    public boolean run(Duration time) {
        long nowNs = System.nanoTime();
        long endNs = nowNs + time.toNanos();
        for (; nowNs < endNs && open > 0; nowNs = System.nanoTime()) {
            turn(Math.min(endNs, startCalls(nowNs)));
            requireServed();
        }
        return open > 0;
    }

    @Override
    public void finish() {
        long endNs = System.nanoTime() + FINISH_NS;
        while (inFlight > 0 && System.nanoTime() < endNs) {
            turn(endNs);
        }
        requireServed();
        results.failed("unanswered", inFlight);
    }

    @Override
    public CallResults results() {
        return results;
    }

    @Override
    public void startMeasuring() {
        results.latencyNs.reset();
        schedule.restart();
    }

    @Override
    public long resends() {
        return protocol.resends();
    }

    @Override
    public long packetsLost() {
        return plan.network() == null ? 0 : plan.network().lost();
    }

    @Override
    public void close() {
        closing = true;
        long endNs = System.nanoTime() + DISCONNECT_NS;
        int next = 0;
        while (open > 0 && System.nanoTime() < endNs) {
            for (; next < clients.size() && open - (clients.size() - next) < MAX_HANDSHAKES; next++) {
                protocol.disconnect(clients.get(next));
            }
            turn(open > 0 ? endNs : 0);
        }
        clients.forEach(BenchClient::closeSocket);
        loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
        while (!loop.isTerminated()) {
            loop.runNow();
        }
    }

    @Override
    public void onConnect(BenchClient client) {
        connecting--;
        open++;
        release(client);
    }

    @Override
    public void onRightReply(BenchClient client) {
        results.succeeded(System.nanoTime() - client.dueNs);
        endCall(client);
    }

    @Override
    public void onWrongReply(BenchClient client, String problem) {
        unserved |= problem.equals(ResultCode.CORE_NOT_IMPLEMENTED.name());
        results.failed(problem, 1);
        endCall(client);
    }

    @Override
    public void onClose(BenchClient client, String reason) {
        if (client.state == BenchClient.State.CONNECTING) {
            connecting--;
            connectFailure = reason;
        } else if (client.state != BenchClient.State.CLOSED) {
            open--;
            inFlight -= client.state == BenchClient.State.CALLING ? 1 : 0;
            results.failed("dropped: " + reason, closing ? 0 : 1);
        }
        client.state = BenchClient.State.CLOSED;
    }

    /** Ends the run if the server lacks the method, since every further call would fail too. */
    private void requireServed() {
        if (unserved) {
            throw Failure.runtime("The server does not answer protocol " + BenchCall.PROTOCOL
                    + "; add diagnostics to its plugins, as +diagnostics if it names a title.");
        }
    }

    private void addClient() {
        var client = new BenchClient(protocol, plan.network());
        try {
            client.use(
                    plan.webSocket()
                            ? new WebSocketLink(loop, plan.server(), plan.tls(), client)
                            : udp.open(plan.server(), plan.source(), client));
        } catch (IOException e) {
            throw Failure.runtime("Cannot open socket number " + (clients.size() + 1), e);
        }
        clients.add(client);
        connecting++;
        protocol.connect(client, System.nanoTime());
    }

    /** Starts the calls that are due and have a client. Returns when the next is due, if it would have one. */
    private long startCalls(long nowNs) {
        while (inFlight < plan.inFlight() && !free.isEmpty()) {
            long dueNs = schedule.nextDueNs(nowNs);
            if (dueNs > nowNs) {
                return dueNs;
            }
            BenchClient client = free.remove();
            if (client.state == BenchClient.State.FREE) {
                schedule.advance();
                inFlight++;
                client.state = BenchClient.State.CALLING;
                client.callId = ++lastCallId;
                client.dueNs = dueNs;
                protocol.call(client);
            }
        }
        return Long.MAX_VALUE;
    }

    private void endCall(BenchClient client) {
        if (client.state == BenchClient.State.CALLING) {
            inFlight--;
            release(client);
        }
    }

    private void release(BenchClient client) {
        client.state = BenchClient.State.FREE;
        free.add(client);
    }

    /** Sends what is due, then takes what has come, waiting for it until the deadline at most. */
    private void turn(long deadlineNs) {
        int before = open + connecting;
        BadNetwork network = plan.network();
        long timersNs = protocol.finishTurn(System.nanoTime());
        long preciseNs = Math.min(deadlineNs, network == null ? Long.MAX_VALUE : network.nextDeadlineNs());
        long nowNs = System.nanoTime();
        long waitNs = Math.min(Math.min(timersNs, nowNs + SECOND_NS), preciseNs - SELECTOR_GRAIN_NS) - nowNs;
        if (open + connecting < before || Math.min(timersNs, preciseNs) <= nowNs) {
            // A close may be what the caller waits for.
            loop.runNow();
        } else if (preciseNs > nowNs + 2 * SELECTOR_GRAIN_NS) {
            loop.run(waitNs);
        } else if (loop.runNow() == 0) {
            LockSupport.parkNanos(PARK_NS);
        }
        if (network != null) {
            network.deliverDue(System.nanoTime());
        }
    }
}
