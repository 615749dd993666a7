package org.nexq.internal.launcher.serve;

import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.nexq.internal.config.PoolConfig;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.front.Front;
import org.nexq.internal.launcher.process.ConfigSource;
import org.nexq.internal.launcher.process.Snapshot;
import org.nexq.internal.launcher.supervisor.Generation;
import org.nexq.internal.launcher.supervisor.RunningServer;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.StateDirectory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A front and a succession of workers, each on a thread. They talk through a real lane, as separate processes do. */
final class DevServer {
    private static final Logger LOG = LoggerFactory.getLogger(DevServer.class);
    private static final long TURN_MS = 250;
    private static final long REGISTRATION_POLL_MS = 25;

    private final Supplier<ConfigSource> source;
    private final StateDirectory state;
    private final RunningServer server;
    private final BlockingQueue<CompletableFuture<String>> reloads = new LinkedBlockingQueue<>();
    private final CompletableFuture<Void> stop = new CompletableFuture<>();
    private volatile Generation current;
    private int lastNumber;
    private CompletableFuture<Void> worker = CompletableFuture.completedFuture(null);

    DevServer(Supplier<ConfigSource> source, StateDirectory state, Generation first) {
        this.source = source;
        this.state = state;
        server = new RunningServer(state);
        current = first;
        lastNumber = first.number();
    }

    Generation current() {
        return current;
    }

    void stop() {
        stop.complete(null);
    }

    CompletableFuture<String> reload() {
        var reply = new CompletableFuture<String>();
        reloads.add(reply);
        return reply;
    }

    void run() throws InterruptedException {
        FileWatcher changes = new FileWatcher(source.get().file(), current.config());
        CompletableFuture<Void> front = startFront();
        try {
            worker = startWorker(current);
            ReadyLine.print(current.config());
            while (!stop.isDone() && !front.isDone()) {
                CompletableFuture<String> asked = reloads.poll(TURN_MS, TimeUnit.MILLISECONDS);
                if (changes.haveChanged(current.config()) || asked != null) {
                    replaceWorker(asked != null ? asked : new CompletableFuture<>());
                }
            }
        } finally {
            stop();
            join(front);
            // The front has told the worker to go, and its stop hooks get their time.
            worker.exceptionally(e -> null)
                    .completeOnTimeout(null, 10, TimeUnit.SECONDS)
                    .join();
        }
    }

    private CompletableFuture<Void> startFront() {
        var opened = new CompletableFuture<Void>();
        CompletableFuture<Void> ended = onThread("front", () -> {
            Front front = Front.open(current.config(), state);
            opened.complete(null);
            stop.thenRun(front::stop);
            front.run();
        });
        join(CompletableFuture.anyOf(opened, ended));
        return ended;
    }

    /** Starts a worker and waits until the front has switched to it. The future completes when the worker ends. */
    private CompletableFuture<Void> startWorker(Generation generation) throws InterruptedException {
        CompletableFuture<Void> ended = onThread(
                "lane",
                () -> generation
                        .snapshot()
                        .runWorker(state, PoolConfig.DEFAULT, generation.number(), true, worker -> {}));
        while (server.status().workers().stream().noneMatch(each -> each.generation() == generation.number())) {
            if (ended.isDone() || stop.isDone()) {
                join(ended.isDone() ? ended : stop);
                throw Failure.runtime("The worker ended before it was ready.");
            }
            Thread.sleep(REGISTRATION_POLL_MS);
        }

        server.askFront(new ControlRequest.Promote(generation.number(), List.of()), Boolean.class);
        ended.exceptionally(e -> {
            LOG.error("The worker has ended; the next reload starts another.", e.getCause());
            return null;
        });
        return ended;
    }

    private void replaceWorker(CompletableFuture<String> reply) throws InterruptedException {
        Generation next = null;
        try {
            next = current.successor(++lastNumber, source.get(), state);
            current.requireSameFront(next);
            CompletableFuture<Void> successor = startWorker(next);
            String message = "Reloaded: generation " + next.number() + " is serving.";
            LOG.info(message);
            Generation old = current;
            CompletableFuture<Void> oldWorker = worker;
            worker = successor;
            current = next;
            old.markReplaced();
            List<ControlRequest.Revoke> revocations = next.revocations();
            CompletableFuture.runAsync(() -> server.revoke(revocations))
                    // The old worker issues tickets for as long as it runs.
                    .runAfterBoth(oldWorker.exceptionally(e -> null), () -> server.revoke(revocations))
                    .whenComplete((nothing, e) -> {
                        Snapshot.delete(old.snapshot().directory());
                        if (e == null) {
                            reply.complete(message);
                        } else {
                            reply.completeExceptionally(e);
                        }
                    });
        } catch (Failure e) {
            if (next != null) {
                Snapshot.delete(next.snapshot().directory());
            }
            Failure failure = Failure.runtime("The reload failed, and the old worker keeps serving", e);
            LOG.error("{}", failure.sentence());
            reply.completeExceptionally(failure);
        }
    }

    private static CompletableFuture<Void> onThread(String name, Runnable work) {
        return CompletableFuture.runAsync(work, task -> new Thread(task, name).start());
    }

    private static void join(CompletableFuture<?> future) {
        try {
            future.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof Failure failure ? failure : Failure.runtime("The server failed", e);
        }
    }
}
