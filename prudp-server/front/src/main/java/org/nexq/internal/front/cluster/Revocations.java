package org.nexq.internal.front.cluster;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.kerberos.ConnectRequest;

/**
 * For each player, the time up to which their tickets are revoked. All tickets from before this front started are
 * revoked too, since it cannot know what the previous one refused.
 *
 * <p>Times are kept on the monotonic clock, so that setting the wall clock back does not revoke new tickets.
 */
public final class Revocations {
    /** Past this many players, the oldest revocation is applied to everybody and then forgotten. */
    static final int MAX_PLAYERS = 100_000;

    private static final long MEMORY_NS = Duration.ofSeconds(
                    ConnectRequest.LIFETIME_SECONDS + 2L * ConnectRequest.MAX_SKEW_SECONDS)
            .toNanos();

    private record Entry(long upToNs, long addedNs) {}

    /** Oldest first. */
    private final Map<Long, Entry> byPid = new LinkedHashMap<>();

    private final InstantSource wallClock;
    private final LongSupplier nanoTime;
    private long everybodyUpToNs;

    public Revocations(InstantSource wallClock, LongSupplier nanoTime) {
        this.wallClock = wallClock;
        this.nanoTime = nanoTime;
        everybodyUpToNs = nanoTime.getAsLong();
    }

    /** Revokes the tickets that a player was issued up to this time. */
    public void add(long pid, Instant upTo) {
        long upToNs = monotonic(upTo);
        Entry earlier = byPid.remove(pid);
        byPid.put(pid, new Entry(earlier == null ? upToNs : Math.max(upToNs, earlier.upToNs()), nanoTime.getAsLong()));
        forgetOld();
    }

    public boolean covers(long pid, Instant issued) {
        forgetOld();
        long issuedNs = monotonic(issued);
        Entry entry = byPid.get(pid);
        return issuedNs <= everybodyUpToNs || (entry != null && issuedNs <= entry.upToNs());
    }

    /**
     * Passes on each player whose revoked tickets may not have expired yet, and the time up to which they are revoked.
     */
    public void forEach(BiConsumer<Long, Instant> action) {
        forgetOld();
        Instant now = wallClock.instant();
        long nowNs = nanoTime.getAsLong();
        byPid.forEach((pid, entry) -> action.accept(pid, now.plusNanos(entry.upToNs() - nowNs)));
    }

    public void addEverybody() {
        everybodyUpToNs = nanoTime.getAsLong();
    }

    public void save(EnvelopeWriter out) {
        out.number(everybodyUpToNs)
                .list(byPid.entrySet(), (o, player) -> o.number(player.getKey()).value(player.getValue()));
    }

    public void load(EnvelopeReader in) {
        everybodyUpToNs = in.number();
        in.forEach(() -> byPid.put(in.number(), in.value(Entry.class)));
    }

    private long monotonic(Instant time) {
        return Duration.between(wallClock.instant(), time).toNanos() + nanoTime.getAsLong();
    }

    private void forgetOld() {
        long nowNs = nanoTime.getAsLong();
        Iterator<Entry> oldestFirst = byPid.values().iterator();
        while (oldestFirst.hasNext()) {
            Entry oldest = oldestFirst.next();
            if (nowNs - oldest.addedNs() <= MEMORY_NS) {
                if (byPid.size() <= MAX_PLAYERS) {
                    return;
                }
                everybodyUpToNs = Math.max(everybodyUpToNs, Math.min(oldest.upToNs(), nowNs));
            }
            oldestFirst.remove();
        }
    }
}
