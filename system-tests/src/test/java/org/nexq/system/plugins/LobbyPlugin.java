package org.nexq.system.plugins;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.nexq.api.Attribute;
import org.nexq.api.Call;
import org.nexq.api.Closed;
import org.nexq.api.Context;
import org.nexq.api.Method;
import org.nexq.api.Plugin;
import org.nexq.api.Protocol;
import org.nexq.api.Push;
import org.nexq.api.Session;
import org.nexq.api.Setup;
import org.nexq.api.store.Migration;

/** Seats each player who connects, notes each close, and lets a test work the rest of the api. */
@Protocol(id = LobbyPlugin.PROTOCOL, name = "Lobby")
public final class LobbyPlugin implements Plugin {
    static final int PROTOCOL = 150;
    static final int HOLD = 1;
    static final int TELL = 2;
    static final int BROADCAST = 3;
    static final int WRITE = 4;
    static final int WRITE_AND_THROW = 5;
    static final int LAST_WRITTEN = 6;
    static final int FIND = 7;
    static final int KICK = 8;
    static final int STALL_ON_CLOSE = 9;
    static final int TELL_EVERY_WAY = 10;
    static final int INSTANTIATE = 11;
    static final int TICKS = 12;
    static final Duration TICK = Duration.ofMillis(100);

    private static final Attribute<Long> WRITTEN = Attribute.of("lobby.written", Long.class);
    private static final Attribute<Long> STALL_IN = Attribute.of("lobby.stall-in", Long.class);
    private static final long WORKER = ProcessHandle.current().pid();

    private Context context;
    private Push<News> news;

    record Settings(boolean ticking) {}

    @Protocol(id = 151)
    public interface News {
        @Method(1)
        void news(long value);
    }

    @Override
    public String name() {
        return "lobby";
    }

    @Override
    public void setup(Setup setup) {
        context = setup.context();
        news = setup.push(News.class);
        setup.migrations(Migration.of(1, """
                CREATE TABLE seats (connection_id BIGINT PRIMARY KEY, pid BIGINT);
                CREATE TABLE closes (connection_id BIGINT, reason TEXT);
                CREATE TABLE numbers (number BIGINT PRIMARY KEY);
                CREATE TABLE ticks (id ${id}, worker BIGINT);
                """));
        setup.serve(this);
        setup.onConnect(this::connected);
        setup.onClose(this::closed);
        setup.onConnectionsLost(lost -> context.sql()
                .update(
                        "DELETE FROM seats WHERE connection_id BETWEEN ? AND ?",
                        lost.firstConnectionId(),
                        lost.lastConnectionId()));
        setup.onDelivery(verdict ->
                news.toConnection(verdict.connectionId()).news(verdict.acknowledged() ? verdict.token() : -1));
        if (setup.settings(new Settings(false)).ticking()) {
            setup.every(TICK, "tick", () -> context.sql().update("INSERT INTO ticks (worker) VALUES (?)", WORKER));
        }
    }

    /** Names its worker to the caller, from another thread, and keeps it busy until the caller has been told something. */
    @Method(HOLD)
    void hold(Call call) throws InterruptedException {
        CompletableFuture.runAsync(() -> news.toPid(call.caller().pid()).news(WORKER))
                .join();
        while (call.session().get(WRITTEN).isEmpty()) {
            Thread.sleep(10);
        }
    }

    @Method(TELL)
    void tell(long pid) {
        news.toPid(pid).news(WORKER);
        context.sessions().byPid(pid).ifPresent(told -> context.sessions().set(told.connectionId(), WRITTEN, WORKER));
    }

    @Method(BROADCAST)
    void broadcast(long value) {
        news.toTopic("crowd").news(value);
    }

    @Method(WRITE)
    void write(Call call, long number) {
        call.sql().update("INSERT INTO numbers VALUES (?)", number);
        call.sessions().set(call.caller().connectionId(), WRITTEN, number);
        news.toPid(call.caller().pid()).news(number);
    }

    @Method(WRITE_AND_THROW)
    void writeAndThrow(Call call, long number) {
        write(call, number);
        throw new IllegalStateException("on purpose");
    }

    @Method(LAST_WRITTEN)
    long lastWritten(Call call) {
        return call.session().get(WRITTEN).orElse(0L);
    }

    @Method(FIND)
    long find(long pid) {
        return context.sessions().byPid(pid).map(Session::connectionId).orElse(0L);
    }

    @Method(KICK)
    void kick(long connectionId) {
        context.sessions().disconnect(connectionId);
    }

    @Method(STALL_ON_CLOSE)
    void stallOnClose(Call call) {
        call.sessions().set(call.caller().connectionId(), STALL_IN, WORKER);
    }

    @Method(value = TELL_EVERY_WAY, oneWay = true)
    void tellEveryWay(long pid) {
        news.toPid(pid).news(1);
        news.unreliable().toPid(pid).news(2);
        news.tracked(4).toPid(pid).news(3);
    }

    @Method(INSTANTIATE)
    String instantiate(String className) throws ReflectiveOperationException {
        try {
            return Class.forName(className).getConstructor().newInstance().toString();
        } catch (ClassNotFoundException e) {
            return "not found";
        }
    }

    @Method(TICKS)
    long ticks(Call call) {
        return call.sql().readOnly().query("SELECT count(*) FROM ticks").one(Long.class);
    }

    private void connected(Session session) {
        if (session.pid() >= Consoles.CROWD) {
            context.sessions().subscribe(session.connectionId(), "crowd");
        } else {
            context.sql().update("INSERT INTO seats VALUES (?, ?)", session.connectionId(), session.pid());
        }
    }

    private void closed(Closed closed) throws InterruptedException {
        long connection = closed.session().connectionId();
        context.sql().update("DELETE FROM seats WHERE connection_id = ?", connection);
        context.sql().update("INSERT INTO closes VALUES (?, ?)", connection, closed.reason());
        if (closed.session().get(STALL_IN).equals(Optional.of(WORKER))) {
            context.logger().info("Stalling");
            new CountDownLatch(1).await();
        }
    }
}
