package org.nexq.internal.engine.call;

import java.util.List;
import org.nexq.internal.envelope.CommitId;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.FrontQuery;
import org.nexq.internal.envelope.QueryAnswer;
import org.nexq.internal.envelope.ToFront;

/** The front, as any thread of one game reaches it: over a lane in a worker, or in memory in the test kit. */
public interface FrontLink {
    /** Waits for the answer, which reflects all that this thread has {@linkplain #apply applied}. */
    QueryAnswer ask(FrontQuery query) throws InterruptedException;

    /** Sends a query whose answer does not matter, without waiting. It keeps its place among this worker's messages. */
    void tell(FrontQuery query);

    /** Sends an outbox that belongs to no call. */
    void apply(List<Effect> effects) throws InterruptedException;

    /** As {@link #apply}, but the effects count against the fair share of the caller in this slot. */
    default void applyFor(int slot, List<Effect> effects) throws InterruptedException {
        apply(effects);
    }

    /** The {@link CommitId#worker}, or 0 while no front keeps track of this worker's commits. */
    default long workerId() {
        return 0;
    }

    /** Tells the front that a call or an event is about to commit. False if the front has given it up. */
    default boolean tryCommit(CommitId commit) {
        return true;
    }

    /** Ends a {@link FrontQuery.BeginCommit}. */
    default void endCommit(ToFront.EndCommit end) throws InterruptedException {
        apply(end.effects());
    }

    /** Whether the front has lost touch with the other nodes of its cluster. */
    default boolean isIsolated() {
        return false;
    }
}
