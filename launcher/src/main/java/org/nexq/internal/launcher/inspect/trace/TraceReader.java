package org.nexq.internal.launcher.inspect.trace;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.lane.Lane;

/**
 * Reads the exchanges of all lanes in the order in which they ended. That includes the lanes of lost workers and
 * earlier runs, and the calls that reached no lane.
 */
final class TraceReader implements AutoCloseable {
    private final Path root;
    private final BooleanSupplier serverRuns;
    private final Map<Path, LaneLog> lanes = new HashMap<>();

    private final TraceClock clock = new TraceClock();
    private final UnrunLog unrun;

    TraceReader(Path root, BooleanSupplier serverRuns) {
        this.serverRuns = serverRuns;
        this.root = root;
        unrun = new UnrunLog(root, clock);
    }

    /** Takes in the lanes that have appeared, and forgets those that have been deleted. Says whether any appeared. */
    boolean refresh() throws IOException {
        Set<Path> present = new HashSet<>(Lane.list(root));
        Map.copyOf(lanes).forEach((directory, lane) -> {
            if (!present.remove(directory)) {
                lanes.remove(directory);
                lane.close();
            }
        });
        int before = lanes.size();
        if (!present.isEmpty()) {
            clock.setRunning(serverRuns.getAsBoolean());
        }
        for (Path directory : present) {
            try {
                lanes.put(directory, new LaneLog(directory, clock));
            } catch (NoSuchFileException e) {
                // It is just being made, or deleted.
            }
        }
        unrun.refresh();
        return lanes.size() > before;
    }

    /** The present, for {@link #next}. */
    long nowNs() {
        return clock.nowNs();
    }

    /** The next exchange, or null if no more had ended by the given time. */
    @Nullable
    Exchange next(long untilNs) throws IOException {
        ExchangeLog.Ended refused = unrun.peek();
        ExchangeLog first = refused != null && refused.endNs() < untilNs ? unrun : null;
        long earliestNs = refused == null ? untilNs : Math.min(untilNs, refused.endNs());
        for (LaneLog lane : lanes.values()) {
            ExchangeLog.Ended head = lane.peek();
            if (head != null && head.endNs() < earliestNs) {
                first = lane;
                earliestNs = head.endNs();
            }
        }
        return first == null ? null : first.take();
    }

    /** Reads no further. What {@link #next} still gives includes the handlers that are running. */
    void finish() {
        boolean runs = serverRuns.getAsBoolean();
        lanes.values().forEach(lane -> lane.finish(runs));
    }

    /** Whether history was deleted before it could be read, since the last time that this was asked. */
    boolean missedSome() {
        boolean missed = false;
        for (LaneLog lane : lanes.values()) {
            missed |= lane.missedSome();
        }
        return missed;
    }

    @Override
    public void close() {
        lanes.values().forEach(LaneLog::close);
    }
}
