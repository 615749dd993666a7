package org.nexq.internal.router.calls;

import java.util.ArrayDeque;
import org.nexq.api.Endpoint;

/** What one account, or before login one address, has under way and has been charged, over all its connections. */
final class AccountShare {
    /** The network is 0 once a pid other than the guests' is proven, and the pid is 0 on the auth endpoint. */
    record Key(Endpoint endpoint, long pid, long network) {}

    final Key key;

    /** Tasks that wait for this share, in order. */
    final ArrayDeque<WorkerTask> deferred = new ArrayDeque<>(0);

    /** Its queues, and its tasks that have not ended. */
    int references;

    /** Tasks that have been let past, and have not ended. */
    int running;

    int openEvents;
    int waitingCalls;
    long waitingBytes;

    /** When its charges for the store, and for pushes, are paid off. */
    long storePaidNs;

    long pushesPaidNs;

    AccountShare(Key key, long nowNs) {
        this.key = key;
        storePaidNs = nowNs;
        pushesPaidNs = nowNs;
    }
}
