package org.nexq.internal.launcher.bench;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.process.Failure;
import org.nexq.model.DecodeException;
import org.nexq.model.NexException;

/**
 * Players on the public client, who take turns at an action. They cost more than the {@link Generator}'s clients, and
 * can log in. At a fixed rate, latency counts from when an attempt was due.
 */
final class PlayerLoad implements Load {
    /**
     * @param rate attempts per second, or 0 for as fast as they end
     * @param total the attempts after which there is nothing left to do
     */
    record Plan(int players, int inFlight, int rate, long total) {}

    private record Outcome(
            int player, long tookNs, @Nullable Throwable failure) {}

    private final Plan plan;
    private final PlayerAction action;
    private final ArrayDeque<Integer> free = new ArrayDeque<>();
    private final BlockingQueue<Outcome> outcomes = new LinkedBlockingQueue<>();
    private final Schedule schedule;
    private final CallResults results = new CallResults();
    private long started;

    PlayerLoad(Plan plan, PlayerAction action) {
        this.plan = plan;
        this.action = action;
        schedule = new Schedule(plan.rate());
        IntStream.range(0, plan.players()).forEach(free::add);
    }

    @Override
    public void connect() {
        action.prepare();
    }

    @Override
    public void idleUntil(BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            LockSupport.parkNanos(Generator.SECOND_NS / 50);
        }
    }

    @Override
    public boolean run(Duration time) {
        long nowNs = System.nanoTime();
        for (long endNs = nowNs + time.toNanos(); nowNs < endNs && hasMore(); nowNs = System.nanoTime()) {
            collect(Math.min(endNs, startAttempts(nowNs)) - nowNs);
        }
        return hasMore();
    }

    @Override
    public void finish() {
        while (inFlight() > 0) {
            collect(Long.MAX_VALUE);
        }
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
        return 0;
    }

    @Override
    public long packetsLost() {
        return 0;
    }

    @Override
    public void close() {
        action.close();
    }

    private int inFlight() {
        return plan.players() - free.size();
    }

    private boolean hasMore() {
        return started < plan.total() || inFlight() > 0;
    }

    /** Starts the attempts that are due and have a player. Returns when the next is due, if it would have one. */
    private long startAttempts(long nowNs) {
        while (inFlight() < plan.inFlight() && !free.isEmpty() && started < plan.total()) {
            long dueNs = schedule.nextDueNs(nowNs);
            if (dueNs > nowNs) {
                return dueNs;
            }
            schedule.advance();
            started++;
            int player = free.remove();
            action.attempt(player)
                    .handle((result, failure) -> outcomes.add(new Outcome(player, System.nanoTime() - dueNs, failure)));
        }
        return Long.MAX_VALUE;
    }

    /** Takes one outcome, if one comes in time. */
    private void collect(long timeoutNs) {
        Outcome outcome;
        try {
            outcome = outcomes.poll(timeoutNs, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failure.runtime("The run was interrupted.");
        }
        if (outcome == null) {
            return;
        }
        free.add(outcome.player());
        if (outcome.failure() == null) {
            results.succeeded(outcome.tookNs());
        } else {
            results.failed(problem(outcome.failure()), 1);
        }
    }

    private static String problem(Throwable failure) {
        if (failure instanceof CompletionException && failure.getCause() != null) {
            return problem(failure.getCause());
        } else if (failure instanceof DecodeException) {
            return "wrong reply";
        }
        return failure instanceof NexException error ? error.result().name() : String.valueOf(failure.getMessage());
    }
}
