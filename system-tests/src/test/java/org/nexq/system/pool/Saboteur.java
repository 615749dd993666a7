package org.nexq.system.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.nexq.client.NexClient;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.status.FrontStatus;
import org.nexq.internal.status.WorkerState;
import org.nexq.system.harness.Processes;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Waiting;

/** Does things to a server's processes. It counts a fault only once it has seen that the fault happened. */
final class Saboteur {
    enum Fault {
        KILL,
        /** While Chronicle's write lock shows the worker to be appending. */
        KILL_IN_MID_WRITE,
        /** With a call's result in the store's transaction, and its commit begun. */
        KILL_BEFORE_COMMIT,
        /** With a call committed, and its result not yet in the lane. */
        KILL_AFTER_COMMIT,
        /** SIGSTOP, and SIGCONT before the front gives up on it. */
        PAUSE,
        /** The worker has been given calls that it never saw. */
        PAUSE_THEN_KILL,
        /** SIGSTOP, until the server itself replaces it. */
        FREEZE,
        SCALE,
        RELOAD,
        RESTART
    }

    /**
     * A worker that ran nothing after {@code stoppedNs}, from a fault that began at {@code beganNs}. It is known by its
     * handle, since in a long run another process may get the same pid.
     */
    record Loss(ProcessHandle worker, long beganNs, long stoppedNs) {
        long pid() {
            return worker.pid();
        }
    }

    private static final int MIN_WORKERS = 2;
    private static final int MAX_WORKERS = 4;

    final Map<Fault, Integer> counts = new EnumMap<>(Fault.class);
    final List<Loss> losses = new ArrayList<>();
    /** The calls that it made itself, to bring a fault about. */
    final List<Attempt> attempts = new ArrayList<>();

    final RealServer server;
    private final List<NexClient> bulkClients;
    private final Random random;
    private int size;
    private long frontPid;

    Saboteur(RealServer server, List<NexClient> bulkClients, Random random) {
        this.server = server;
        this.bulkClients = bulkClients;
        this.random = random;
        size = server.workerPids().size();
        frontPid = server.frontPid();
    }

    int total() {
        return counts.values().stream().mapToInt(Integer::intValue).sum();
    }

    /** The front that must be serving: the first, or that of the last restart. */
    long frontPid() {
        return frontPid;
    }

    void inflict(Fault fault) throws InterruptedException {
        switch (fault) {
            case KILL -> kill(victim());
            case KILL_IN_MID_WRITE -> killInMidWrite();
            case KILL_BEFORE_COMMIT -> killBeforeCommit();
            case KILL_AFTER_COMMIT -> killAfterCommit();
            case PAUSE -> {
                long pid = victim();
                stop(pid);
                Thread.sleep(200 + random.nextInt(800));
                assertThat(Processes.signal(pid, "CONT")).isTrue();
            }
            case PAUSE_THEN_KILL -> {
                Loss loss = stop(victim());
                losses.add(loss);
                Thread.sleep(20 + random.nextInt(300));
                end(loss.pid());
            }
            case FREEZE -> losses.add(stop(victim()));
            case SCALE -> scale();
            case RELOAD -> reload();
            case RESTART -> restart();
        }
        counts.merge(fault, 1, Integer::sum);
    }

    /** Waits until the frozen workers are gone too, and the pool is whole. */
    void awaitRecovery() {
        Waiting.patiently("the lost workers have ended")
                .until(() -> lostWorkers().filter(ProcessHandle::isAlive).toList(), List::isEmpty);
        Waiting.until("the pool is whole again", () -> healthy().size() == size);
    }

    /** Returns once the kernel has stopped the process. */
    static Loss stop(long pid) {
        ProcessHandle worker = ProcessHandle.of(pid).orElseThrow();
        long beganNs = System.nanoTime();
        assertThat(Processes.signal(pid, "STOP")).isTrue();
        Waiting.patiently("process " + pid + " has stopped")
                .pollInterval(Duration.ofMillis(1))
                .until(() -> Files.readString(Path.of("/proc", Long.toString(pid), "stat"))
                        .contains(") T "));
        return new Loss(worker, beganNs, System.nanoTime());
    }

    private void kill(long pid) {
        ProcessHandle worker = ProcessHandle.of(pid).orElseThrow();
        long beganNs = System.nanoTime();
        end(pid);
        losses.add(new Loss(worker, beganNs, System.nanoTime()));
    }

    private static void end(long pid) {
        assertThat(Processes.kill(pid)).isTrue();
        Waiting.patiently("process " + pid + " has ended")
                .pollInterval(Duration.ofMillis(1))
                .until(() -> !Processes.isRunning(pid));
    }

    /** Stops a worker again and again until it is caught appending. */
    private void killInMidWrite() {
        Crowd.Calling bulk = Crowd.keepCalling(
                bulkClients, 0, Duration.ZERO, (client, unused) -> Attempt.send(client, Witness.BULK, 0));
        Waiting.patiently("a worker is caught in mid-write")
                .pollInterval(Duration.ofMillis(5))
                .until(() -> {
                    // Not the seeded source: how many tries this takes must not change the faults that follow.
                    Loss loss = stop(victim(new Random()));
                    Optional<WriteLock> found =
                            WriteLock.heldBy(loss.pid(), server.state().lanes());
                    if (found.isEmpty()) {
                        Processes.signal(loss.pid(), "CONT");
                        return false;
                    }
                    try (WriteLock lock = found.get()) {
                        losses.add(loss);
                        end(loss.pid());
                        return lock.isHeld();
                    }
                });
        attempts.addAll(bulk.stop());
    }

    private void killBeforeCommit() {
        awaitRecovery();
        Attempt write = Attempt.send(bulkClients.get(0), Journal.WRITE_AND_STOP, 0);
        kill(awaitTrap(write));
        assertThat(write.outcome()).isEqualTo(Attempt.ABORTED);
        attempts.add(write);
    }

    private void killAfterCommit() {
        awaitRecovery();

        Crowd.Calling pokes = Crowd.keepCalling(
                bulkClients.subList(1, 2), 0, Duration.ZERO, (client, unused) -> Attempt.send(client, Journal.POKE, 0));
        Attempt write = Waiting.patiently("a write is on the worker that gets the pokes")
                .until(this::tryUnheardWrite, attempt -> !attempt.outcome.isDone());
        long pid = awaitTrap(write);
        Waiting.until("the call has committed", () -> JournalRows.has(server, write));
        assertThat(write.outcome).isNotDone();
        kill(pid);
        assertThat(write.outcome()).isEqualTo(Attempt.OK);
        attempts.addAll(pokes.stop());
    }

    private Attempt tryUnheardWrite() {
        Attempt write = Attempt.send(bulkClients.get(0), Journal.WRITE_UNHEARD, 0);
        attempts.add(write);
        Waiting.until("the write is trapped or answered", () -> write.outcome.isDone() || Files.exists(trapOf(write)));
        return write;
    }

    private Path trapOf(Attempt attempt) {
        return server.directory().resolve(Journal.TRAPS).resolve(Long.toString(attempt.id));
    }

    private long awaitTrap(Attempt attempt) {
        return Waiting.patiently("the call has reached its trap")
                .ignoreException(NoSuchFileException.class)
                .until(() -> Long.valueOf(Files.readString(trapOf(attempt))), pid -> true);
    }

    private void scale() {
        int choices = MAX_WORKERS - MIN_WORKERS + 1;
        size = MIN_WORKERS + (size - MIN_WORKERS + 1 + random.nextInt(choices - 1)) % choices;
        Orders.scale(server, size);
        Waiting.until("the pool has " + size + " workers", () -> healthy().size() == size);
    }

    private void reload() {
        List<Long> before = server.workerPids();
        Orders.reload(server);
        assertThat(healthy()).isNotEmpty().doesNotContainAnyElementsOf(before);
    }

    private void restart() {
        assertThat(server.frontPid()).isEqualTo(frontPid);
        Orders.restart(server);
        assertThat(server.frontPid()).isNotEqualTo(frontPid);
        frontPid = server.frontPid();
    }

    private long victim() {
        return victim(new Random(random.nextLong()));
    }

    /** Leaves another worker up, so that no call has a reason to be refused. */
    private long victim(Random choice) {
        List<Long> pids = Waiting.patiently("two workers are up").until(this::healthy, up -> up.size() >= 2);
        return pids.get(choice.nextInt(pids.size()));
    }

    /** Asks for no details, whose gathering would hold up the front just before each fault. */
    private List<Long> healthy() {
        return server.ask(new ControlRequest.Status(false), FrontStatus.class).workers().stream()
                .filter(worker -> worker.state() == WorkerState.READY)
                .flatMap(worker -> ProcessHandle.of(worker.pid()).stream())
                .filter(worker -> lostWorkers().noneMatch(worker::equals))
                .map(ProcessHandle::pid)
                .toList();
    }

    private Stream<ProcessHandle> lostWorkers() {
        return losses.stream().map(Loss::worker);
    }
}
