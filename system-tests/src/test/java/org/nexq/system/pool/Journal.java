package org.nexq.system.pool;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.Push;
import org.nexq.api.Setup;
import org.nexq.api.store.Migration;

/** The {@link Witness}, with handlers that write a row named after the call and push to the caller and its partner. */
public final class Journal extends Witness {
    static final int WRITE = 20;

    /** Stops for good inside SQLite's commit, before that takes effect. */
    static final int WRITE_AND_STOP = 21;

    /** Commits once a {@link #POKE} has stopped its worker's lane thread, so that the result stays there. Pokes all go to one worker, so on any other this is an ordinary write. */
    static final int WRITE_UNHEARD = 22;

    static final int POKE = 23;

    /** Answers at once, and writes from a thread of the plugin's own. */
    static final int WRITE_LATER = 24;

    /** A file here, named after the call, holds the pid of the worker that has reached the trap. */
    static final String TRAPS = "traps";

    private static final long POKE_WAIT_MS = 200;

    private final CountDownLatch laneStopped = new CountDownLatch(1);
    private final AtomicBoolean stopLane = new AtomicBoolean();

    @Protocol(id = 203)
    public interface Entries {
        @Method(1)
        void written(long id);
    }

    static long partnerOf(long pid) {
        return pid ^ 1;
    }

    @Override
    void serve(Setup setup) {
        super.serve(setup);
        setup.migrations(Migration.of(1, "CREATE TABLE journal (id BIGINT PRIMARY KEY)"));
        setup.serve(new Writes(setup.context(), setup.push(Entries.class)));
    }

    private static void reportTrap(long id) throws IOException {
        Path traps = Files.createDirectories(Path.of(TRAPS));
        Path draft = Files.writeString(
                traps.resolve(id + ".new"),
                Long.toString(ProcessHandle.current().pid()));
        Files.move(draft, traps.resolve(Long.toString(id)), StandardCopyOption.ATOMIC_MOVE);
    }

    private static void stopForGood() {
        while (true) {
            LockSupport.parkNanos(1_000_000_000);
        }
    }

    @Protocol(id = PROTOCOL, name = "Witness")
    public final class Writes {
        private final Context context;
        private final Push<Entries> entries;

        Writes(Context context, Push<Entries> entries) {
            this.context = context;
            this.entries = entries;
        }

        @Method(WRITE)
        public long write(Call call, long id) throws IOException, InterruptedException {
            sleep(id, 0);
            enter(call.caller().pid(), id);
            return id;
        }

        @Method(WRITE_AND_STOP)
        public long writeAndStop(Call call, long id) throws Exception {
            write(call, id);
            Connection sqlite = call.sql().connection();
            Class<?> listener = sqlite.getClass().getClassLoader().loadClass("org.sqlite.SQLiteCommitListener");
            Object trap = Proxy.newProxyInstance(
                    listener.getClassLoader(), new Class<?>[] {listener}, (proxy, method, arguments) -> {
                        if (method.getName().equals("onCommit")) {
                            reportTrap(id);
                            stopForGood();
                        }
                        return 0;
                    });
            sqlite.getClass().getMethod("addCommitListener", listener).invoke(sqlite, trap);
            return id;
        }

        @Method(WRITE_UNHEARD)
        public long writeUnheard(Call call, long id) throws IOException, InterruptedException {
            stopLane.set(true);
            if (laneStopped.await(POKE_WAIT_MS, TimeUnit.MILLISECONDS) || !stopLane.getAndSet(false)) {
                reportTrap(id);
            }
            return write(call, id);
        }

        @Method(value = POKE, nonBlocking = true)
        public long poke(long id) throws IOException, InterruptedException {
            sleep(id, 0);
            if (stopLane.getAndSet(false)) {
                laneStopped.countDown();
                stopForGood();
            }
            return id;
        }

        @Method(WRITE_LATER)
        public long writeLater(Call call, long id) {
            long pid = call.caller().pid();
            new Thread(() -> context.atomically(() -> enter(pid, id))).start();
            return id;
        }

        private void enter(long pid, long id) {
            context.sql().update("INSERT INTO journal VALUES (?)", id);
            entries.toPid(pid).written(id);
            entries.toPid(partnerOf(pid)).written(id);
        }
    }
}
