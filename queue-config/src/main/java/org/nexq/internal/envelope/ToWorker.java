package org.nexq.internal.envelope;

import java.time.Duration;

/** Every message from the front but a call. */
public sealed interface ToWorker {

    /** Replaces what {@code out} holds with this envelope. */
    default EnvelopeWriter encode(EnvelopeWriter out) {
        return out.reset().value(EnvelopeKind.TO_WORKER).value(this);
    }

    /**
     * The worker's standby is over. This comes once, before any call or event, and gives its {@link CommitId#worker}.
     */
    @Tag(0)
    record Activate(long worker) implements ToWorker {}

    /** An event for one plugin. It takes a handler thread, and is claimed and answered like a {@link CallEnvelope}. */
    @Tag(1)
    record RunEvent(@UpTo int slot, long sequence, @UpTo int game, String plugin, Event event) implements ToWorker {}

    /**
     * Asks whether a commit held. It is claimed and answered like an event. The result's body is the {@link
     * ResultEnvelope} that was committed, or empty.
     */
    @Tag(8)
    record Recover(@UpTo int slot, long sequence, CommitId commit) implements ToWorker {}

    /** It is claimed and answered like an event. */
    @Tag(9)
    record Operate(@UpTo int slot, long sequence, @UpTo int game, Operation operation) implements ToWorker {}

    @Tag(2)
    record Answered(long queryId, QueryAnswer answer) implements ToWorker {}

    /** The deadline has passed and the caller has its error. The result is still owed. */
    @Tag(3)
    record Interrupt(@UpTo int slot, long sequence) implements ToWorker {}

    /** Asks for {@link ToFront.Stats}. Sent every second or two, it also shows that an idle worker is alive. */
    @Tag(4)
    record Report() implements ToWorker {}

    @Tag(5)
    record SetLogLevel(String logger, String level) implements ToWorker {}

    /**
     * Whether the other nodes are out of reach. While they are, a call asks {@link FrontQuery.Reach} before it commits.
     */
    @Tag(7)
    record Isolated(boolean isolated) implements ToWorker {}

    /**
     * The worker has drained: it runs its stop hooks, whose queries and effects are still served, and exits.
     *
     * @param hung handlers that would not end remain, so it logs its threads first and exits with a failure
     */
    @Tag(6)
    record Exit(boolean hung) implements ToWorker {
        /** The front kills a worker that still runs this long after it was told to exit. */
        public static final Duration GRACE = Duration.ofSeconds(10);
    }
}
