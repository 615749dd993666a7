package org.nexq.internal.lane;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.nexq.internal.config.QueueConfig;
import org.nexq.internal.process.Threads;
import org.nexq.internal.status.Metric;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The front's lanes on disk. One background thread does all that touches a directory. */
public final class LaneStore implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LaneStore.class);
    private static final int DIRECTORY_BYTES = 4096;
    private static final long RETRY_MS = 250;
    private static final long ERROR_INTERVAL_NS = TimeUnit.SECONDS.toNanos(10);

    private final Path root;
    private final QueueConfig limits;
    private final Runnable wakeUp;
    private final DiskBudget budget;
    private final ScheduledExecutorService background = SegmentSupply.backgroundThread();
    private final Set<FrontSupply> starved = new LinkedHashSet<>();
    /** The directories of the lanes that the budget counts. */
    private final Set<Path> known = new HashSet<>();

    private boolean retryScheduled;
    private long lastFullNs = System.nanoTime() - ERROR_INTERVAL_NS;
    private volatile boolean diskFull;

    LaneStore(Path root, QueueConfig limits, Runnable wakeUp, DiskBudget.FreeSpace freeSpace) {
        this.root = root;
        this.limits = limits;
        this.wakeUp = wakeUp;
        this.budget = new DiskBudget(limits.maxBytes(), limits.historyBytes(), freeSpace);
        background.execute(Lane::preload);
    }

    /**
     * Opens the directory, and touches no lane in it.
     *
     * @param wakeUp makes the front's loop take a turn; called from the background thread
     */
    public static LaneStore open(Path root, QueueConfig limits, Runnable wakeUp) throws IOException {
        // The directory itself stays, since it may be a mount point or a link to one.
        if (!Files.isDirectory(root)) {
            Files.createDirectories(root);
        }
        Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx------"));
        return new LaneStore(root, limits, wakeUp, Files.getFileStore(root)::getUsableSpace);
    }

    /** Turns the lanes that other fronts have left into history, since they show what led to a crash. No other front may be using any. */
    public void retainLeftovers() {
        background.execute(() -> {
            try {
                List<Path> present = Lane.list(root);
                known.retainAll(Set.copyOf(present));
                retain(present.stream().filter(known::add).toList());
            } catch (IOException e) {
                LOG.warn("Cannot list {}: {}", root, e.toString());
            }
        });
    }

    /** Takes over the front's end of a lane. Nothing in the lane changes before the background thread runs and the end is flushed. */
    public Lane adopt(LanePosition position) throws IOException {
        Path directory = root.resolve(position.lane());
        ControlPage page = ControlPage.open(directory);
        FrontSupply supply = supplyOf(directory, page);
        background.execute(() -> {
            known.add(directory);
            try {
                supply.inherit();
                supply.reopen(position);
                refill(supply);
            } catch (IOException | LaneException e) {
                LOG.error("Cannot take over the lane {}, so its worker will be replaced: {}", directory, e.toString());
            }
        });
        Lane lane = new Lane(directory, page, Direction.REQUEST, supply);
        lane.continueAt(position);
        return lane;
    }

    /** The one thread that makes and deletes segments. It must stand still during a handover. */
    public Executor thread() {
        return background;
    }

    /**
     * Makes a lane in a fresh directory. The future completes on the background thread: with the front's end, or with
     * an {@link IOException} whose message says why there is no room.
     *
     * @param slots how many calls the worker may have in flight
     * @param games the names of the worker's games
     */
    public CompletableFuture<Lane> create(int slots, List<String> games) {
        CompletableFuture<Lane> lane = new CompletableFuture<>();
        background.execute(() -> {
            try {
                lane.complete(make(slots, games));
            } catch (IOException | RuntimeException | LinkageError e) {
                lane.completeExceptionally(e);
            }
        });
        return lane;
    }

    /** What all lanes take on disk, history included. */
    public long usedBytes() {
        return budget.usedBytes();
    }

    public List<Metric> metrics() {
        return List.of(
                Metric.gauge("nexq_queue_disk_bytes", "What all lanes take on disk, history included.", usedBytes()),
                Metric.gauge("nexq_queue_disk_limit_bytes", "The setting queue.max-bytes.", limits.maxBytes()),
                Metric.gauge("nexq_queue_disk_full", "1 while a full disk causes refusals.", diskFull ? 1 : 0));
    }

    /** Whether some lane has no room because a segment could not be made. The store logs that, and keeps trying. */
    public boolean diskFull() {
        return diskFull;
    }

    /** Waits until the lanes that have been closed are put away. */
    @Override
    public void close() {
        Threads.finish(background, Duration.ofSeconds(5));
    }

    private void retain(List<Path> earlier) {
        for (Path directory : earlier.stream()
                .sorted(Comparator.comparingLong(lane -> lane.toFile().lastModified()))
                .toList()) {
            try {
                ControlPage page = ControlPage.open(directory);
                if (!page.hasOwnEnvelopes()) {
                    throw new IOException("it is from another version of NexQ");
                }
                page.markFromEarlierRun();
                FrontSupply supply = supplyOf(directory, page);
                supply.inherit();
                supply.release();
            } catch (IOException e) {
                LOG.debug("Deleting {}: {}", directory, e.toString());
                budget.delete(directory, 0);
            }
        }
    }

    private FrontSupply supplyOf(Path directory, ControlPage page) {
        return new FrontSupply(
                directory, page, DIRECTORY_BYTES + page.bytes(), budget, background, wakeUp, this::refill);
    }

    private Lane make(int slots, List<String> games) throws IOException {
        long laneBytes = (long) DIRECTORY_BYTES + ControlPage.bytesFor(slots);
        Path directory = Files.createTempDirectory(root, Lane.DIRECTORY_PREFIX);
        try {
            budget.reserveLane(laneBytes);
        } catch (IOException e) {
            budget.delete(directory, 0);
            throw e;
        }
        known.add(directory);
        FrontSupply supply = null;
        try {
            Files.write(directory.resolve(Lane.GAMES_FILE), games);
            ControlPage page =
                    ControlPage.create(directory, slots, limits.spin().toNanos());
            supply = supplyOf(directory, page);
            supply.roll();
            return new Lane(directory, page, Direction.REQUEST, supply);
        } catch (IOException e) {
            if (supply != null) {
                supply.release();
            } else {
                budget.laneClosed();
                budget.delete(directory, laneBytes);
            }
            throw new IOException("No lane can be made in " + root + ": " + e.getMessage() + ".", e);
        }
    }

    private void refill(FrontSupply supply) {
        try {
            if (!supply.closed()) {
                supply.roll();
            }
            starved.remove(supply);
            if (diskFull && starved.isEmpty()) {
                diskFull = false;
                LOG.info("The queues in {} have room again.", root);
            }
        } catch (IOException e) {
            starved.add(supply);
            if (!diskFull) {
                diskFull = true;
                logFull(e);
            }
            scheduleRetry();
        }
    }

    /** A nearly full disk fills and frees up many times, so a repeat within a few seconds is only a warning. */
    private void logFull(IOException cause) {
        long nowNs = System.nanoTime();
        String text = "The queues in {} cannot grow: {}. Calls are refused until they can.";
        if (nowNs - lastFullNs < ERROR_INTERVAL_NS) {
            LOG.warn(text, root, cause.getMessage());
        } else {
            LOG.error(text, root, cause.getMessage());
        }
        lastFullNs = nowNs;
    }

    /** Nothing announces that a disk has room again, so this is the one place that polls. */
    private void scheduleRetry() {
        if (!retryScheduled) {
            retryScheduled = true;
            background.schedule(this::retry, RETRY_MS, TimeUnit.MILLISECONDS);
        }
    }

    private void retry() {
        retryScheduled = false;
        List.copyOf(starved).forEach(this::refill);
    }
}
