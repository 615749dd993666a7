package org.nexq.client;

import io.netty.channel.IoEventLoop;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.client.ClientEngines;
import org.nexq.internal.client.UdpLinks;
import org.nexq.internal.prudp.CloseCause;
import org.nexq.internal.prudp.Connection;
import org.nexq.internal.prudp.ConnectionListener;
import org.nexq.internal.prudp.PrudpClient;
import org.nexq.internal.rmc.RmcMessage;
import org.nexq.internal.rmc.RmcWriter;
import org.nexq.model.Game;

/**
 * Drives the engine that all clients of one game share, on the daemon thread that all games share. It lives as long as
 * it has a client, and is touched on that thread only.
 */
final class ClientLoop implements ConnectionListener {
    static final IoEventLoop THREAD = new MultiThreadIoEventLoopGroup(
                    1, new DefaultThreadFactory("nexq-client", true), NioIoHandler.newFactory())
            .next();
    static final UdpLinks UDP = new UdpLinks(THREAD);

    private record Key(Game game, Duration closeAfter) {}

    private static final Map<Key, ClientLoop> RUNNING = new HashMap<>();

    final Map<Connection, ClientSession> sessions = new HashMap<>();
    final PrudpClient engine;
    final RmcMessage parser;
    final RmcWriter writer;
    private final Key key;
    private int users;
    private boolean turnQueued;
    private @Nullable Future<?> timer;
    private long timerNs = Long.MAX_VALUE;

    private ClientLoop(Key key) {
        this.key = key;
        engine = ClientEngines.create(key.game(), key.closeAfter(), this);
        parser = new RmcMessage(key.game());
        writer = new RmcWriter(key.game());
    }

    static ClientLoop acquire(Game game, Duration closeAfter) {
        ClientLoop loop = RUNNING.computeIfAbsent(new Key(game, closeAfter), ClientLoop::new);
        loop.users++;
        return loop;
    }

    void release() {
        if (--users == 0) {
            RUNNING.remove(key);
        }
    }

    /** Has the engine send what it has, after the events that are ready now. */
    void turnSoon() {
        if (!turnQueued) {
            turnQueued = true;
            THREAD.execute(this::turn);
        }
    }

    private void turn() {
        turnQueued = false;
        long nowNs = System.nanoTime();
        engine.tick(nowNs);
        engine.flush(nowNs);
        long deadlineNs = engine.nextDeadlineNs();
        if (deadlineNs < timerNs) {
            if (timer != null) {
                timer.cancel(false);
            }
            timerNs = deadlineNs;
            timer = THREAD.schedule(this::onTimer, Math.max(deadlineNs, nowNs) - nowNs, TimeUnit.NANOSECONDS);
        }
    }

    private void onTimer() {
        timer = null;
        timerNs = Long.MAX_VALUE;
        turnSoon();
    }

    @Override
    public void onConnect(Connection connection) {
        session(connection).onConnect(connection);
    }

    @Override
    public void onMessage(Connection connection, byte[] bytes, int offset, int length) {
        if (parser.parse(bytes, offset, length)) {
            session(connection).onMessage(parser);
        }
    }

    @Override
    public void onClose(Connection connection, CloseCause reason) {
        Objects.requireNonNull(sessions.remove(connection)).onClose(reason);
    }

    private ClientSession session(Connection connection) {
        return Objects.requireNonNull(sessions.get(connection));
    }
}
