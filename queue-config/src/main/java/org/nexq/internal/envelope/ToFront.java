package org.nexq.internal.envelope;

import java.util.List;
import org.nexq.internal.status.FrontStatus;
import org.nexq.internal.status.Metric;

/** Every message from a worker but a result. */
public sealed interface ToFront {

    /** Replaces what {@code out} holds with this envelope. */
    default EnvelopeWriter encode(EnvelopeWriter out) {
        return out.reset().value(EnvelopeKind.TO_FRONT).value(this);
    }

    @Tag(0)
    record Ask(long queryId, @UpTo int game, FrontQuery query) implements ToFront {}

    /** Effects that belong to no call. */
    @Tag(1)
    record Apply(@UpTo int game, List<Effect> effects) implements ToFront {}

    /** Effects that do not wait for the end of the call in a slot, and that are charged to its caller. */
    @Tag(6)
    record ApplyFor(@UpTo int slot, @UpTo int game, List<Effect> effects) implements ToFront {}

    /**
     * The worker's own figures and its plugins', each counted since it started.
     *
     * @param storeOutage why it cannot use the store, or empty
     */
    @Tag(2)
    record Stats(long cpuNs, long heapBytes, String storeOutage, List<FrontStatus.Outage> outages, List<Metric> metrics)
            implements ToFront {}

    /**
     * The outbox of a {@link FrontQuery.BeginCommit}. If the commit is not confirmed, the front finds out whether it
     * held.
     */
    @Tag(5)
    record EndCommit(CommitId id, boolean confirmed, List<Effect> effects) implements ToFront {}

    /** An error that the worker has logged, for the dashboard. */
    @Tag(4)
    record LoggedError(String text) implements ToFront {}

    /** The worker wants to stop. It serves on until {@link ToWorker.Exit}. */
    @Tag(3)
    record Leaving() implements ToFront {}
}
