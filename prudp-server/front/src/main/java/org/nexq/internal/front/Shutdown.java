package org.nexq.internal.front;

import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.nexq.internal.config.Config;
import org.nexq.internal.front.control.HistoryWriter;
import org.nexq.internal.front.control.HostedGame;
import org.nexq.internal.front.transport.net.Network;
import org.nexq.internal.router.Router;
import org.nexq.internal.router.calls.CallDispatcher;
import org.nexq.internal.router.workers.WorkerRegistry;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The steps of a clean stop. Each ends when its work is done, or its time is up. */
final class Shutdown {
    private static final Logger LOG = LoggerFactory.getLogger(Shutdown.class);

    /** The PRUDP core waits five seconds for acknowledgements. */
    private static final Duration DISCONNECT_TIME = Duration.ofSeconds(6);

    private static final Duration HISTORY_TIME = Duration.ofSeconds(3);

    private record Step(String awaited, Duration limit, Runnable start, BooleanSupplier done) {}

    private final Iterator<Step> steps;
    private Step step;
    private long deadlineNs;
    private boolean historyWritten;

    Shutdown(Config config, Router router, List<HostedGame> games, HistoryWriter history, Network network, long nowNs) {

        WorkerRegistry workers = router.workers();
        Runnable stopAccepting = () -> {
            network.stopAccepting();
            for (HostedGame game : games) {
                game.router().calls().setAccepting(false);
                game.cluster().setDraining(true);
            }
        };
        Runnable disconnect = () -> games.forEach(game -> game.listeners().closeConnections());
        steps = List.of(
                        new Step(
                                "calls",
                                config.workers().callTimeout(),
                                stopAccepting,
                                () -> router.sum(CallDispatcher::openCalls) == 0),
                        new Step("acknowledgements", DISCONNECT_TIME, disconnect, () -> network.connections() == 0),
                        new Step(
                                "close events",
                                config.shutdownTimeout(),
                                () -> {},
                                () -> router.sum(CallDispatcher::openEvents) == 0 || workers.isEmpty()),
                        new Step(
                                "the history",
                                HISTORY_TIME,
                                () -> history.flush(() -> historyWritten = true),
                                () -> historyWritten),
                        new Step("workers", config.shutdownTimeout(), workers::drainAll, workers::isEmpty))
                .iterator();
        step = begin(steps.next(), nowNs);
    }

    /** Moves on as far as it can, and says whether the last step is over. */
    boolean advance(long nowNs) {
        while (step.done().getAsBoolean() || nowNs >= deadlineNs) {
            if (!step.done().getAsBoolean()) {
                LOG.warn("Stopping without waiting any longer for {}.", step.awaited());
            }
            if (!steps.hasNext()) {
                return true;
            }
            step = begin(steps.next(), nowNs);
        }
        return false;
    }

    private Step begin(Step next, long nowNs) {
        deadlineNs = nowNs + next.limit().toNanos();
        next.start().run();
        return next;
    }
}
