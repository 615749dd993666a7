package org.nexq.internal.engine;

import java.util.List;
import org.nexq.internal.envelope.Answer;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.Query;

/** The front, as any thread reaches it: over a lane in a worker, or in memory in the test kit. */
public interface FrontLink {
    /** Waits for the answer, which reflects all that this thread has {@linkplain #apply applied}. */
    Answer ask(Query query) throws InterruptedException;

    /** Sends an outbox that belongs to no call. */
    void apply(List<Effect> effects) throws InterruptedException;

    /** Whether the front has lost touch with the other nodes of its cluster. */
    default boolean isIsolated() {
        return false;
    }
}
