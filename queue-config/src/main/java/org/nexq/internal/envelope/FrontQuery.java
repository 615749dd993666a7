package org.nexq.internal.envelope;

import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A question for the front. Each gets one {@link QueryAnswer}, whatever the lane's limits. */
public sealed interface FrontQuery {

    /** The most pids that a query may name or ask for. */
    int MAX_PIDS = 1000;

    /** {@link QueryAnswer.Entries}: an auth or secure connection. A caller finds its own even after it has hung up. */
    @Tag(0)
    record ByConnection(long connection) implements FrontQuery {}

    /** {@link QueryAnswer.Entries}: the secure connection with this 32-bit id. */
    @Tag(1)
    record ByClientId(int clientId) implements FrontQuery {}

    /** {@link QueryAnswer.Entries}: the newest connection of each of these players who is online, in this order. */
    @Tag(2)
    record ByPids(List<Long> pids) implements FrontQuery {}

    /** {@link QueryAnswer.Count}: how many players are online. */
    @Tag(3)
    record CountOnline() implements FrontQuery {}

    /** {@link QueryAnswer.Entries}: the next page of players in unsigned pid order. The first page is after 0. */
    @Tag(4)
    record ListOnline(long afterPid, @UpTo(MAX_PIDS) int limit) implements FrontQuery {}

    /**
     * {@link QueryAnswer.Count} if the front can reach all of these now, and otherwise {@link QueryAnswer.Unavailable}.
     */
    @Tag(6)
    record Reach(List<Audience> audiences) implements FrontQuery {}

    /** {@link QueryAnswer.Granted}: takes permits from one holder's bucket of a rate limit, if it has them. */
    @Tag(7)
    record Acquire(String limit, long holder, int permits, int capacity, long periodNs) implements FrontQuery {}

    /**
     * {@link QueryAnswer.Granted}, once a core is free to derive a key from a password.
     *
     * @param slot that of the call which needs the key, or -1
     */
    @Tag(8)
    record BeginDerivation(int slot) implements FrontQuery {}

    /** Has no answer. It ends what {@link BeginDerivation} was granted. */
    @Tag(9)
    record EndDerivation() implements FrontQuery {}

    /**
     * {@link QueryAnswer.Commit}: work that belongs to no call is about to commit. A {@link ToFront.EndCommit} follows.
     */
    @Tag(10)
    record BeginCommit() implements FrontQuery {}

    /**
     * {@link QueryAnswer.Granted}: the running call in a slot lets others into its serial group. It must have no
     * changes.
     */
    @Tag(11)
    record LeaveGroup(@UpTo int slot) implements FrontQuery {}

    /** {@link QueryAnswer.Granted}, once the call that has left its serial group has it again, {@code shared} or alone. */
    @Tag(12)
    record EnterGroup(@UpTo int slot, boolean shared) implements FrontQuery {}

    /** {@link QueryAnswer.Granted}, once a call that shares its serial group has this partition, until it leaves the group. */
    @Tag(14)
    record EnterPartition(@UpTo int slot, long key) implements FrontQuery {}

    /**
     * {@link QueryAnswer.Granted} or {@link QueryAnswer.Refused}: whether a player may have a ticket, or be served an
     * HPP request.
     *
     * @param slot that of the call which asks, or -1. A trace learns from it whose login that call is.
     * @param hppFrom where that request came from, or null for a ticket
     */
    @Tag(13)
    record Admit(int slot, long pid, @Nullable InetSocketAddress hppFrom) implements FrontQuery {}

    /** {@link QueryAnswer.Address}: where login should send a player. */
    @Tag(5)
    record SecureServer() implements FrontQuery {}
}
