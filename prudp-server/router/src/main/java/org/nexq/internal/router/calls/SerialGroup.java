package org.nexq.internal.router.calls;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;

/**
 * Lets tasks past in order of arrival: one at a time, or several that {@linkplain WorkerTask#sharesGroup share} the
 * group. Each of those then waits for the partition that it needs.
 */
final class SerialGroup {
    /** A task that waits for a partition holds a handler thread. */
    private static final int MAX_SHARERS = 8;

    private record Claim(WorkerTask task, long partition, long queryId) {}

    final String name;
    final ArrayDeque<WorkerTask> waiting = new ArrayDeque<>();
    private final Map<WorkerTask, Long> returning = new LinkedHashMap<>();
    private final List<WorkerTask> holders = new ArrayList<>();

    /** In order of arrival, so the first claim to each partition has it. */
    private final List<Claim> claims = new ArrayList<>();

    SerialGroup(String name) {
        this.name = name;
    }

    /** Takes the group for a task if there is room, and nobody has waited longer. */
    boolean tryEnter(WorkerTask task) {
        if (waiting.isEmpty() && returning.isEmpty() && hasRoomFor(task)) {
            holders.add(task);
        }
        return holders.contains(task);
    }

    List<WorkerTask> holders() {
        return List.copyOf(holders);
    }

    /**
     * Has a running task that has left the group wait for it again, ahead of the others. {@link #admit} must follow.
     */
    void reenter(WorkerTask task, long queryId) {
        leave(task);
        returning.put(task, queryId);
    }

    void enterPartition(WorkerTask task, long partition, long queryId) {
        Claim claim = new Claim(task, partition, queryId);
        claims.add(claim);
        if (claim.equals(holderOf(partition))) {
            task.grant(queryId);
        }
    }

    /** Takes a task out, and passes its partition on. {@link #admit} must follow. */
    void leave(WorkerTask task) {
        returning.remove(task);
        holders.remove(task);
        for (int i = 0; i < claims.size(); i++) {
            if (claims.get(i).task == task) {
                boolean held = claims.get(i).equals(holderOf(claims.get(i).partition));
                Claim next = holderOf(claims.remove(i).partition);
                if (held && next != null) {
                    next.task.grant(next.queryId);
                }
                return;
            }
        }
    }

    /** Lets in the running tasks that there is room for. Returns the next one let in that has yet to get a worker. */
    @Nullable
    WorkerTask admit() {
        while (!returning.isEmpty()) {
            WorkerTask first = returning.keySet().iterator().next();
            if (!hasRoomFor(first)) {
                return null;
            }
            holders.add(first);
            first.grant(Objects.requireNonNull(returning.remove(first)));
        }
        if (waiting.isEmpty() || !hasRoomFor(waiting.element())) {
            return null;
        }
        holders.add(waiting.element());
        return waiting.remove();
    }

    /** Writes where the tasks stand that are on a worker. The others will queue for the group anew. */
    void save(EnvelopeWriter out, ToIntFunction<WorkerTask> numbers) {
        out.list(
                holders.stream().filter(WorkerTask::isOnWorker).toList(),
                (o, task) -> o.integer(numbers.applyAsInt(task)));
        out.list(
                returning.entrySet(),
                (o, task) -> o.integer(numbers.applyAsInt(task.getKey())).number(task.getValue()));
        out.list(
                claims,
                (o, claim) -> o.integer(numbers.applyAsInt(claim.task))
                        .number(claim.partition)
                        .number(claim.queryId));
    }

    void load(EnvelopeReader in, List<WorkerTask> tasks) {
        in.forEach(() -> holders.add(tasks.get(in.integer())));
        in.forEach(() -> returning.put(tasks.get(in.integer()), in.number()));
        in.forEach(() -> claims.add(new Claim(tasks.get(in.integer()), in.number(), in.number())));
    }

    private boolean hasRoomFor(WorkerTask task) {
        return holders.isEmpty() || (task.sharesGroup && holders.get(0).sharesGroup && holders.size() < MAX_SHARERS);
    }

    private @Nullable Claim holderOf(long partition) {
        for (Claim claim : claims) {
            if (claim.partition == partition) {
                return claim;
            }
        }
        return null;
    }
}
