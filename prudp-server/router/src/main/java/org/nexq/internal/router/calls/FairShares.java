package org.nexq.internal.router.calls;

import java.net.InetAddress;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Endpoint;
import org.nexq.internal.config.LimitsConfig;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.Peer;

/**
 * Charges each account for what it costs others, and decides when its next task may run. A charge is a time to be paid
 * off, and an account waits while it owes more than a burst.
 */
final class FairShares {
    private static final long SECOND_NS = TimeUnit.SECONDS.toNanos(1);
    private static final long STORE_BURST_NS = 4 * SECOND_NS;
    private static final long PUSH_BURST_NS = SECOND_NS / 2;

    /** A call that held the store for longer than this met an outage, which is not its caller's doing. */
    private static final long MAX_STORE_CHARGE_NS = SECOND_NS;

    /** The limit for one account. New players are turned away when all accounts together have fifty times as many. */
    private static final int MAX_OPEN_EVENTS = 10_000;

    private final LimitsConfig limits;
    private final Map<AccountShare.Key, AccountShare> all = new HashMap<>();
    private final Set<AccountShare> deferring = new LinkedHashSet<>();

    /** Shares that nothing refers to. They stay until they are paid off, so that reconnecting clears no debt. */
    private final Set<AccountShare> unused = new LinkedHashSet<>();

    private @Nullable AccountShare lastStoreUser;
    private long lastStoreUseNs;
    private long storeContendedUntilNs = Long.MIN_VALUE;
    private long throttled;

    FairShares(LimitsConfig limits) {
        this.limits = limits;
    }

    /** Returns a caller's share with one more reference, or null for an anonymous one whose address is exempt. */
    @Nullable
    AccountShare acquire(Peer peer, long nowNs) {
        InetAddress address = peer.address().getAddress();
        if (peer.endpoint() == Endpoint.AUTH && limits.exemptLoopback() && address.isLoopbackAddress()) {
            return null;
        }
        // Anybody can claim a pid over HPP, so such a request must not be charged to that player's connections.
        AccountShare.Key key = new AccountShare.Key(
                peer.endpoint(),
                peer.pid(),
                peer.endpoint() == Endpoint.SECURE && !peer.isGuest() ? 0 : AddressRate.network(address));
        AccountShare share = all.computeIfAbsent(key, absent -> new AccountShare(key, nowNs));
        share.references++;
        return share;
    }

    void release(AccountShare share) {
        if (--share.references == 0) {
            unused.add(share);
        }
    }

    /** Whether an account may connect once more, and so cause more events. */
    boolean mayConnect(long pid, long nowNs) {
        AccountShare share = all.get(new AccountShare.Key(Endpoint.SECURE, pid, 0));
        return share == null
                || (share.openEvents < MAX_OPEN_EVENTS
                        && debtNs(share, nowNs) < limits.waitingTime().toNanos());
    }

    boolean isActive(long pid) {
        AccountShare share = all.get(new AccountShare.Key(Endpoint.SECURE, pid, 0));
        return share != null && share.references > 0;
    }

    /** Whether a task takes so little that it needs no turn. */
    static boolean isFree(WorkerTask task) {
        return !task.target().blocking() && !task.target().contended();
    }

    boolean mayRun(AccountShare share, WorkerTask task, long nowNs) {
        boolean withinCount = share.running < limits.callsPerAccount();
        if (!task.target().contended()) {
            return withinCount || task.target().queue().hasSpareThreads();
        }
        return withinCount && (isClose(task) || debtNs(share, nowNs) <= 0);
    }

    /** A close event goes first and ignores the debt, since other players wait for what it cleans up. */
    static boolean isClose(WorkerTask task) {
        return task instanceof EventTask event && event.event instanceof Event.Closed;
    }

    void noteDeferred(AccountShare share, WorkerTask task) {
        deferring.add(share);
        throttled += task instanceof CallTask && task.target().contended() ? 1 : 0;
    }

    /** The shares that may have deferred tasks. */
    Collection<AccountShare> deferring() {
        return deferring;
    }

    /** Time in the store is free while one account has the store to itself. */
    void chargeStore(AccountShare share, long heldNs, long nowNs) {
        if (lastStoreUser != null && lastStoreUser != share && nowNs - lastStoreUseNs < SECOND_NS) {
            storeContendedUntilNs = nowNs + SECOND_NS;
        }
        lastStoreUser = share;
        lastStoreUseNs = nowNs;
        if (nowNs < storeContendedUntilNs) {
            long costNs = Math.min(heldNs, MAX_STORE_CHARGE_NS)
                    * SECOND_NS
                    / limits.storeTimePerSecond().toNanos();
            share.storePaidNs = Math.max(share.storePaidNs, nowNs) + costNs;
        }
    }

    void chargePushes(AccountShare share, long packets, long nowNs) {
        share.pushesPaidNs = Math.max(share.pushesPaidNs, nowNs) + packets * SECOND_NS / limits.pushesPerSecond();
    }

    /** Forgets the shares that hold nothing and owe nothing. */
    void sweep(long nowNs) {
        deferring.removeIf(share -> share.deferred.isEmpty());
        unused.removeIf(share -> {
            boolean paid = Math.max(share.storePaidNs, share.pushesPaidNs) <= nowNs;
            if (share.references == 0 && paid) {
                all.remove(share.key, share);
            }
            return share.references > 0 || paid;
        });
    }

    /** The share with this key, with no further reference. */
    AccountShare of(AccountShare.Key key, long nowNs) {
        AccountShare share = all.computeIfAbsent(key, absent -> new AccountShare(key, nowNs));
        unused.add(share);
        return share;
    }

    /** Writes the debts, so that a restart clears none. */
    void save(EnvelopeWriter out, long nowNs) {
        out.list(
                all.values().stream()
                        .filter(share -> Math.max(share.storePaidNs, share.pushesPaidNs) > nowNs)
                        .toList(),
                (o, share) -> o.value(share.key).number(share.storePaidNs).number(share.pushesPaidNs));
    }

    void load(EnvelopeReader in, long nowNs) {
        in.forEach(() -> {
            AccountShare share = of(in.value(AccountShare.Key.class), nowNs);
            share.storePaidNs = in.number();
            share.pushesPaidNs = in.number();
        });
    }

    /** Calls that have had to wait for their account. */
    long throttled() {
        return throttled;
    }

    private static long debtNs(AccountShare share, long nowNs) {
        return Math.max(share.storePaidNs - STORE_BURST_NS, share.pushesPaidNs - PUSH_BURST_NS) - nowNs;
    }
}
