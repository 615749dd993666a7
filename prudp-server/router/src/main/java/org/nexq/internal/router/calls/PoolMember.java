package org.nexq.internal.router.calls;

/** A worker, as far as choosing one for a task needs to know it. */
public interface PoolMember {
    /** Whether it is ready, and reads its lane. */
    boolean isResponsive();

    boolean hasRoom(int game, ThreadDemand demand);

    /** Whether it is ready and its lane has room, however busy it is. */
    boolean hasLaneRoom();

    /** The threads that a game could have now, less those that one account's further calls must leave to others. */
    int spareThreads(int game);

    int busyThreads();

    int inFlight();

    void give(WorkerTask task, long nowNs);

    /** Answers a query with which one of its tasks waits for a serial group or a partition. */
    void grant(long queryId);
}
