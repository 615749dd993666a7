package org.nexq.internal.front.transport.net;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoEventLoop;
import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.limit.SharedLimit;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.process.Threads;
import org.nexq.internal.prudp.ConnectionListener;
import org.slf4j.LoggerFactory;

/**
 * The event loop, and every game's listeners on it. The thread that opens it owns it, and drives it by calling {@link
 * #poll} and {@link #finishTurn} in turn. The games' callbacks are called from those two.
 */
public final class Network implements AutoCloseable {
    private static final int MAX_TCP_THREADS = 4;

    private final IoTransport transport;
    private final ListeningSockets listening;

    private final Config config;
    private final ManualIoEventLoop loop;
    private final List<GameListeners.Parts> parts = new ArrayList<>();
    private final List<GameListeners> games = new ArrayList<>();
    private final Set<InetSocketAddress> fileAddresses = new HashSet<>();
    private @Nullable EventLoopGroup tcpThreads;
    private @Nullable FileServer fileServer;
    private boolean tcpRuns = true;

    public Network(Config config) {
        this.config = config;
        transport = config.listen().nativeTransport() ? IoTransport.fastest() : IoTransport.NIO;
        listening = new ListeningSockets(transport);
        loop = new ManualIoEventLoop(Thread.currentThread(), transport.ioHandlers());
        LoggerFactory.getLogger(Network.class)
                .debug("The listeners use {}", transport.name().toLowerCase(Locale.ROOT));
        int count = config.hosted().size();
        List<SharedLimit> connections = SharedLimit.among(count);
        List<SharedLimit> buffers = SharedLimit.among(count);
        List<SharedLimit> sockets = SharedLimit.among(count);
        List<SharedLimit> socketBuffers = SharedLimit.among(count);
        for (int i = 0; i < count; i++) {
            parts.add(
                    new GameListeners.Parts(connections.get(i), buffers.get(i), sockets.get(i), socketBuffers.get(i)));
        }
    }

    /** Adds the next of the config's games. Its listeners are bound later. */
    public GameListeners add(
            GameConfig game, byte[] serverSecret, ConnectionListener listener, FailureSample failures) {
        var listeners =
                new GameListeners(this, config, game, parts.get(games.size()), serverSecret, listener, failures);
        games.add(listeners);
        return listeners;
    }

    public ListeningSockets listening() {
        return listening;
    }

    /** Begins to serve TCP: the listeners, and the sockets of the previous front. */
    public void start() {
        listening.start();
        games.forEach(GameListeners::resume);
    }

    /**
     * Stops the threads of the WebSockets and HPP. Returns the action that lets them go on, or nothing if they were too
     * busy.
     */
    public Optional<Runnable> holdTcp(Duration timeout) {
        List<Executor> threads = new ArrayList<>();
        if (tcpThreads != null) {
            tcpThreads.forEach(threads::add);
        }
        Optional<Runnable> release = Threads.hold(threads, timeout);
        tcpRuns = release.isEmpty();
        return release.map(action -> () -> {
            tcpRuns = true;
            action.run();
        });
    }

    /** Lets go of every socket but those of file transfers, after a handover. The loop must never turn again. */
    public void abandon() {
        games.forEach(GameListeners::abandon);
        if (fileServer != null) {
            fileServer.stopAccepting();
        }
    }

    public boolean hasTransfers() {
        return fileServer != null && !fileServer.isIdle();
    }

    /** Handles the sockets that are ready and the loop's tasks, waiting for either at most this long. */
    public void poll(long timeoutNs) {
        if (timeoutNs > 0) {
            // Netty adds the timeout to the time, which must not overflow.
            loop.run(Math.min(timeoutNs, TimeUnit.HOURS.toNanos(1)));
        } else {
            loop.runNow();
        }
    }

    /** Runs the cores' timers, then sends all that this turn has produced. */
    public void finishTurn(long nowNs) {
        for (int i = 0; i < games.size(); i++) {
            games.get(i).finishTurn(nowNs, tcpRuns);
        }
    }

    /** Returns when the next turn is due at the latest, or {@link Long#MAX_VALUE}. */
    public long nextDeadlineNs() {
        long deadlineNs = Long.MAX_VALUE;
        for (int i = 0; i < games.size(); i++) {
            deadlineNs = Math.min(deadlineNs, games.get(i).server().nextDeadlineNs());
        }
        return deadlineNs;
    }

    /** Returns the number of PRUDP connections of all games. */
    public int connections() {
        return games.stream().mapToInt(game -> game.server().connections()).sum();
    }

    /** Moves the deadlines of all connections by a time in which no front served. */
    public void skip(long pauseNs) {
        games.forEach(game -> game.server().skip(pauseNs));
    }

    /** Returns the loop. A task given to it from any thread ends a {@link #poll}. */
    public IoEventLoop eventLoop() {
        return loop;
    }

    /** Refuses new connections and sockets. Those that are open go on. */
    public void stopAccepting() {
        games.forEach(GameListeners::stopAccepting);
    }

    /** Closes every socket, and every channel on the loop. */
    @Override
    public void close() {
        if (tcpThreads != null) {
            tcpThreads.shutdownGracefully(0, 2, TimeUnit.SECONDS).awaitUninterruptibly();
        }
        if (fileServer != null) {
            fileServer.close();
        }
        games.forEach(GameListeners::close);
        loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
        while (!loop.isTerminated()) {
            loop.runNow();
        }
    }

    /** TCP has threads of its own, so that TLS never holds up the loop. */
    EventLoopGroup tcpThreads() {
        if (tcpThreads == null) {

            tcpThreads = new MultiThreadIoEventLoopGroup(
                    tcpThreadCount(), new DefaultThreadFactory("tcp", true), transport.ioHandlers());
        }
        return tcpThreads;
    }

    /** Whether no other game serves files at this address yet. The first serves those of all. */
    boolean claimForFiles(InetSocketAddress address) {
        return fileAddresses.add(address);
    }

    FileServer fileServer(StateDirectory directory, byte[] serverSecret) {
        if (fileServer == null) {
            fileServer = new FileServer(
                    transport,
                    tcpThreadCount(),
                    directory,
                    serverSecret,
                    config.store().minFreeDisk());
        }
        return fileServer;
    }

    private static int tcpThreadCount() {
        return Math.max(1, Math.min(MAX_TCP_THREADS, Runtime.getRuntime().availableProcessors() / 2));
    }
}
