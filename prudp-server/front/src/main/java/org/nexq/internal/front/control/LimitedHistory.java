package org.nexq.internal.front.control;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntUnaryOperator;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.FrontQuery;
import org.nexq.internal.router.calls.TokenBuckets;
import org.nexq.internal.router.sessions.History;

/**
 * Holds each player to an allowance of one game's history. Spending the allowance does not hide a player: their seat is
 * still recorded once they share a lobby with somebody who has some left.
 */
final class LimitedHistory implements History {
    /** A player may cause this many entries at once, and one every ten seconds after that. */
    private static final int BURST = 1080;

    private static final long BURST_NS = TimeUnit.HOURS.toNanos(3);
    private static final long MARK_NS = TimeUnit.MINUTES.toNanos(10);

    /** How often in an hour a player with no allowance is recorded in one lobby. */
    private static final int VISITS = 2;

    /** Past this many, the oldest lobby is forgotten. Its departures are then charged as any other entry is. */
    private static final int MAX_LOBBIES = 100_000;

    private enum Seat {
        CHARGED,
        RECORDED_FREE,
        UNRECORDED
    }

    private final History stored;
    private final Runnable onDropped;
    private final TokenBuckets buckets = new TokenBuckets();
    private final Map<Long, Map<Long, Seat>> lobbies = new LinkedHashMap<>();

    LimitedHistory(History stored, Runnable onDropped) {
        this.stored = stored;
        this.onDropped = onDropped;
    }

    @Override
    public void add(long pid, String type, long lobby, Map<String, String> details) {
        if (charge(pid, 1)) {
            stored.add(pid, type, lobby, details);
        }
    }

    /** Whoever caused the join pays for the departure too. */
    @Override
    public void joined(long pid, long lobby, long cause) {
        Map<Long, Seat> seats = lobbies.computeIfAbsent(lobby, id -> new LinkedHashMap<>());
        if (charge(cause, 2)) {
            seats.replaceAll((other, seat) -> seat == Seat.UNRECORDED ? recordFree(other, lobby, other) : seat);
            stored.joined(pid, lobby, cause);
            seats.put(pid, Seat.CHARGED);
        } else {
            seats.put(pid, seats.containsValue(Seat.CHARGED) ? recordFree(pid, lobby, cause) : Seat.UNRECORDED);
        }
        if (lobbies.size() > MAX_LOBBIES) {
            lobbies.remove(lobbies.keySet().iterator().next());
        }
    }

    @Override
    public void left(long pid, long lobby, Map<String, String> details) {
        Map<Long, Seat> seats = lobbies.get(lobby);
        Seat seat = seats == null ? null : seats.remove(pid);
        if (seats != null && seats.isEmpty()) {
            lobbies.remove(lobby);
        }
        if (seat == Seat.UNRECORDED) {
            onDropped.run();
        } else if (seat != null || charge(pid, 1)) {
            stored.left(pid, lobby, details);
        }
    }

    void save(EnvelopeWriter out) {
        buckets.save(out);
        out.list(
                lobbies.entrySet(),
                (o, lobby) -> o.number(lobby.getKey())
                        .list(
                                lobby.getValue().entrySet(),
                                (each, seat) -> each.number(seat.getKey())
                                        .text(seat.getValue().name())));
    }

    void load(EnvelopeReader in) {
        buckets.load(in, IntUnaryOperator.identity());
        in.forEach(() -> {
            Map<Long, Seat> seats = lobbies.computeIfAbsent(in.number(), id -> new LinkedHashMap<>());
            in.forEach(() -> seats.put(in.number(), Seat.valueOf(in.text())));
        });
    }

    private Seat recordFree(long pid, long lobby, long cause) {
        if (!take("lobby " + lobby, pid, 1, VISITS, TimeUnit.HOURS.toNanos(1))) {
            return Seat.UNRECORDED;
        }
        stored.joined(pid, lobby, cause);
        return Seat.RECORDED_FREE;
    }

    private boolean charge(long pid, int entries) {
        if (take("entries", pid, entries, BURST, BURST_NS)) {
            return true;
        }
        onDropped.run();
        if (take("suppressed", pid, 1, 1, MARK_NS)) {
            stored.add(pid, "suppressed", 0, Map.of());
        }
        return false;
    }

    private boolean take(String limit, long pid, int permits, int capacity, long periodNs) {
        return buckets.tryAcquire(
                0, new FrontQuery.Acquire(limit, pid, permits, capacity, periodNs), System.nanoTime());
    }
}
