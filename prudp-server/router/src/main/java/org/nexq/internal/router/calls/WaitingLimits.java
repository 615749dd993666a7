package org.nexq.internal.router.calls;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Endpoint;
import org.nexq.internal.config.LimitsConfig;
import org.nexq.internal.limit.SharedLimit;

/** Decides whether one more of a game's calls may wait. */
final class WaitingLimits {
    /** One connection may use 1 / CONNECTION_SHARE of {@link #ownTurnLimit}. */
    private static final int CONNECTION_SHARE = 8;

    /** An account that has n calls waiting must leave room for n / HEADROOM calls of other accounts. */
    private static final int HEADROOM = 4;

    private final LimitsConfig limits;
    private final BooleanSupplier diskFull;
    private final SharedLimit ownTurnPart;

    /**
     * Half of limits.waiting-bytes is for calls that wait behind another call of their connection. The pools share the
     * other half.
     */
    private final long ownTurnLimit;

    private final long poolLimit;
    private long ownTurnBytes;

    WaitingLimits(LimitsConfig limits, int pools, SharedLimit ownTurnPart, BooleanSupplier diskFull) {
        this.limits = limits;
        this.ownTurnPart = ownTurnPart;
        this.diskFull = diskFull;
        ownTurnLimit = limits.waitingBytes() / 2;
        poolLimit = ownTurnLimit / pools;
    }

    long timeNs() {
        return limits.waitingTime().toNanos();
    }

    void countBehindOwn(WorkerTask task, int sign) {
        long bytes = (long) sign * task.weight();
        ownTurnBytes += bytes;
        ownTurnPart.add(bytes);
        if (task.share != null) {
            task.share.waitingBytes += bytes;
        }
    }

    @Nullable
    Refusal behindOwn(CallTask call, CallQueue queue) {
        if (queue.calls() > limits.waitingPerConnection() || queue.bytes() > ownTurnLimit / CONNECTION_SHARE) {
            return Refusal.CONNECTION_BACKLOG;
        }
        long bytes = ownTurnBytes + call.weight();
        long maxBytes = ownTurnPart.of(ownTurnLimit);
        if (bytes > roomFor(call, maxBytes)) {
            return Refusal.WAITING_BYTES;
        }
        return queue.share != null && bytes + queue.share.waitingBytes / HEADROOM > maxBytes
                ? Refusal.ACCOUNT_SHARE
                : null;
    }

    @Nullable
    Refusal inPool(CallTask call, PoolQueue queue) {
        long maxCalls = queue.callLimit.of(limits.waitingCalls());
        long maxBytes = queue.byteLimit.of(poolLimit);
        long bytes = queue.waitingBytes + call.weight();
        AccountShare share = call.share;
        if (queue.waitingCalls >= roomFor(call, maxCalls)) {
            return Refusal.WAITING_CALLS;
        } else if (bytes > roomFor(call, maxBytes)) {
            return Refusal.WAITING_BYTES;
        } else if (share != null
                && (queue.waitingCalls + share.waitingCalls / HEADROOM >= maxCalls
                        || bytes + share.waitingBytes / HEADROOM > maxBytes)) {
            return Refusal.ACCOUNT_SHARE;
        }
        return diskFull.getAsBoolean() && !queue.pool.anyWorker(PoolMember::hasLaneRoom) ? Refusal.DISK_FULL : null;
    }

    /**
     * Callers who have not logged in can be any number, so together they must leave the headroom that one account must.
     */
    private static long roomFor(CallTask call, long limit) {
        return call.endpoint() == Endpoint.SECURE ? limit : limit - limit / (HEADROOM + 1);
    }
}
