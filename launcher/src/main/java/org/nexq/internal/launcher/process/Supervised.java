package org.nexq.internal.launcher.process;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.nexq.internal.front.Front;
import org.nexq.internal.log.Logging;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.process.Threads;

/**
 * The main class of the supervisor's children. Their output is a pipe to it, on which they also report how their start
 * went. Their input is a pipe that nobody writes to: it ends when the supervisor does, however that happens.
 */
public final class Supervised {
    /** The line of a child that has opened all that it needs. */
    public static final String OPENED = "\u0001opened";

    /**
     * The line of a worker that has left its pool, or of a front that has handed over. Exit code 0 does not prove that,
     * since a plugin may have called {@code System.exit}.
     */
    public static final String LEFT = "\u0001left";

    /** Starts the line that holds the sentence of a child's failure. */
    public static final String FAILED = "\u0001failed ";

    /** How long a child that has lost its supervisor may take to leave cleanly. */
    public static final Duration ORPHAN_GRACE = Duration.ofSeconds(3);

    private final CompletableFuture<Void> stop = new CompletableFuture<>();
    private final PrintStream supervisor = System.out;

    private Supervised() {}

    /** {@code standbyFor} is the generation whose front is to replace the serving one, or 0. */
    public static List<String> frontArguments(StateDirectory state, Snapshot snapshot, int standbyFor) {
        return List.of("front", state.toString(), snapshot.directory().toString(), Integer.toString(standbyFor));
    }

    public static List<String> workerArguments(
            StateDirectory state, Snapshot snapshot, String pool, int generation, boolean standby) {
        return List.of(
                "worker",
                state.toString(),
                snapshot.directory().toString(),
                pool,
                Integer.toString(generation),
                Boolean.toString(standby));
    }

    public static void main(String[] args) {
        System.exit(new Supervised().run(args));
    }

    private int run(String[] args) {
        // A terminal sends these to the whole process group, but the order of a stop or reload is the supervisor's.
        Signals.on("INT", () -> {});
        Signals.on("HUP", () -> {});
        Signals.on("TERM", () -> stop.complete(null));
        watchSupervisor();
        try {
            StateDirectory state = StateDirectory.at(Path.of(args[1]));
            Snapshot snapshot = Snapshot.open(Path.of(args[2]), List.of(), System.getenv());
            if (args[0].equals("front")) {
                front(state, snapshot, Integer.parseInt(args[3]));
            } else {
                worker(state, snapshot, args[3], Integer.parseInt(args[4]), Boolean.parseBoolean(args[5]));
            }
            return 0;
        } catch (Failure failure) {
            return report(failure);
        } catch (Throwable e) {
            e.printStackTrace(supervisor);
            return report(Failure.runtime("The " + args[0] + " failed", e));
        } finally {
            Logging.flush();
        }
    }

    private void front(StateDirectory state, Snapshot snapshot, int standbyFor) {
        Logging.setup("front", snapshot.config());
        Front front = standbyFor == 0
                ? Front.open(snapshot.config(), state)
                : Front.openOnStandby(snapshot.config(), state, standbyFor);
        supervisor.println(OPENED);
        stop.thenRun(front::stop);
        if (standbyFor == 0 || front.takeOver(standbyFor)) {
            front.run(() -> supervisor.println(LEFT));
        }
    }

    private void worker(StateDirectory state, Snapshot snapshot, String pool, int generation, boolean standby) {
        Logging.setup("worker-" + ProcessHandle.current().pid(), snapshot.config());
        snapshot.runWorker(state, pool, generation, standby, worker -> {
            supervisor.println(OPENED);
            worker.reportErrors();
            stop.thenRun(worker::stop);
        });
        supervisor.println(LEFT);
    }

    private int report(Failure failure) {
        supervisor.println(FAILED + failure.sentence().replaceAll("\\s*\\R\\s*", " "));
        return failure.exitCode();
    }

    private void watchSupervisor() {
        InputStream input = System.in;
        System.setIn(InputStream.nullInputStream());
        Threads.startDaemon("supervisor-watch", () -> leaveAtEndOf(input));
    }

    private void leaveAtEndOf(InputStream input) {
        try {
            input.transferTo(OutputStream.nullOutputStream());
            stop.complete(null);
            Thread.sleep(ORPHAN_GRACE.toMillis());
        } catch (IOException | InterruptedException e) {
            // Without the watch it could become an orphan, so it leaves now.
        } finally {
            Runtime.getRuntime().halt(Failure.RUNTIME);
        }
    }
}
