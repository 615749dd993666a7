package org.nexq.internal.router.calls;

import org.jspecify.annotations.Nullable;

/** Where a task runs. */
record TaskTarget(PoolQueue queue, @Nullable SerialGroup group, boolean blocking, HandlerProfile profile) {
    /** The names by which another front finds the same place. */
    record Saved(String pool, @Nullable String group) {}

    Saved saved() {
        return new Saved(pool().name, group == null ? null : group.name);
    }

    WorkerPool pool() {
        return queue.pool;
    }

    /** Whether other players can be kept waiting by it even while threads are free. */
    boolean contended() {
        return group != null || profile.usesStore || profile.pushesToOthers;
    }
}
