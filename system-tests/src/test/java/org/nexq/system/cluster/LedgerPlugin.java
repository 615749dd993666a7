package org.nexq.system.cluster;

import java.time.Duration;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Method;
import org.nexq.api.Plugin;
import org.nexq.api.Protocol;
import org.nexq.api.Push;
import org.nexq.api.Setup;
import org.nexq.api.store.Migration;

/** Uses all that crosses nodes, and keeps a record in the store of what it saw. It knows nothing of clusters. */
public final class LedgerPlugin implements Plugin {
    public static final int PROTOCOL = 150;
    public static final int SUBSCRIBE = 1;
    public static final int BROADCAST = 2;
    static final int TELL = 3;
    static final int FIND = 4;
    static final int KICK = 5;
    static final int RECORD = 6;
    static final int INCREMENT = 7;
    static final long JOB_PERIOD_MS = 500;

    @Override
    public String name() {
        return "ledger";
    }

    @Override
    public void setup(Setup setup) {
        Context context = setup.context();
        setup.migrations(Migration.of(1, """
                CREATE TABLE closes (connection_id BIGINT, reason TEXT);
                CREATE TABLE records (number BIGINT PRIMARY KEY);
                CREATE TABLE job_runs (at_ms BIGINT);
                CREATE TABLE counter (value BIGINT);
                INSERT INTO counter VALUES (0);
                """));
        setup.serve(new Ledger(setup.push(News.class)));
        setup.serialGroup("counter").serve(new Counter());
        setup.onClose(closed -> context.sql()
                .update(
                        "INSERT INTO closes VALUES (?, ?)",
                        closed.session().connectionId(),
                        closed.reason().name()));
        setup.every(
                Duration.ofMillis(JOB_PERIOD_MS),
                "tick",
                () -> context.sql()
                        .update(
                                "INSERT INTO job_runs VALUES (?)",
                                context.clock().millis()));
    }

    @Protocol(id = 151)
    public interface News {
        @Method(1)
        void news(byte[] bytes);
    }

    @Protocol(id = PROTOCOL)
    public static final class Ledger {
        private final Push<News> news;

        Ledger(Push<News> news) {
            this.news = news;
        }

        @Method(SUBSCRIBE)
        public void subscribe(Call call) {
            call.sessions().subscribe(call.caller().connectionId(), "all");
        }

        @Method(BROADCAST)
        public void broadcast(Call call, long size) {
            news.toTopic("all").news(new byte[(int) size]);
        }

        @Method(TELL)
        public void tell(Call call, long pid) {
            news.toPid(pid).news(new byte[64]);
        }

        @Method(FIND)
        public long find(Call call, long pid) {
            return call.sessions()
                    .byPid(pid)
                    .map(session -> session.connectionId())
                    .orElse(0L);
        }

        @Method(KICK)
        public void kick(Call call, long connectionId) {
            call.sessions().disconnect(connectionId);
        }

        @Method(RECORD)
        public void record(Call call, long number) {
            call.sql().update("INSERT INTO records VALUES (?)", number);
        }
    }

    /** Loses updates unless only one of its calls runs at a time. */
    @Protocol(id = PROTOCOL)
    public static final class Counter {
        @Method(INCREMENT)
        public void increment(Call call) throws InterruptedException {
            long value = call.sql().query("SELECT value FROM counter").one(Long.class);
            Thread.sleep(2);
            call.sql().update("UPDATE counter SET value = ?", value + 1);
        }
    }
}
