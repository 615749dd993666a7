package org.nexq.internal.prudp;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.prudp.packet.Packet;
import org.nexq.internal.prudp.packet.PacketFormat;
import org.nexq.model.Game;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/**
 * All the connections of one thread, with the timers and buffers that they share. Its owner passes in what arrives,
 * calls {@link #tick} and {@link #flush} at the end of each turn, and sleeps no longer than {@link #nextDeadlineNs}.
 * Times are nanoseconds of any one clock that never goes back.
 */
public abstract sealed class PrudpEngine permits PrudpServer, PrudpClient {
    /** How long a connection that its peer hung up stays to acknowledge the DISCONNECT again. */
    private static final long LINGER_NS = 2_000_000_000L;

    private static final int MAX_LINGERING = 4096;

    private record Verdict(Connection connection, long token, boolean acknowledged) {}

    final Game game;
    final Framing framing;
    final Timing timing;
    final Limits limits;
    final ConnectionListener listener;
    final Counters counters = new Counters();
    final ConnectionTable table;
    final SegmentPool pool;
    final Payloads payloads;
    final Transmitter transmitter;
    final long pingAfterNs;
    final long closeAfterNs;
    final long ackDelayNs;
    final long messageTimeNs;
    /** A time that the owner has passed in, so it is never later than the present. */
    long pastNs;

    /** How far its own clock is behind its owner's. */
    private long skippedNs;

    private final TimerWheel timers = new TimerWheel();
    private final ArrayDeque<Connection> dirty = new ArrayDeque<>();
    private final ArrayDeque<Verdict> verdicts = new ArrayDeque<>();
    private final LiteStreams streams;
    private final Packet packet = new Packet();
    private byte[] messageBuffer = Packet.NONE;

    /** Where the packet that is being read starts and ends in its bytes. */
    private int packetStart;

    private int packetEnd;

    PrudpEngine(Game game, Timing timing, Limits limits, RandomGenerator random, ConnectionListener listener) {
        this.timing = timing;
        this.limits = limits;
        this.listener = listener;
        this.game = game;
        framing = new Framing(game);
        table = new ConnectionTable(random.nextLong());
        pool = new SegmentPool(framing.largestFragmentSize(), limits.bufferBytes());
        payloads = new Payloads(game.dialect(), limits);
        transmitter = new Transmitter(counters);
        streams = new LiteStreams(this);
        pingAfterNs = timing.pingAfter().toNanos();
        closeAfterNs = timing.closeAfter().toNanos();
        ackDelayNs = timing.ackDelay().toNanos();
        messageTimeNs = limits.messageTime().toNanos();
    }

    /**
     * Takes a datagram, or the next bytes of a WebSocket, and leaves them unchanged. Returns false if they are junk,
     * which a WebSocket cannot recover from: close it.
     */
    public final boolean receive(Link link, Address from, byte[] bytes, int offset, int length, long ownerNs) {
        long nowNs = ownerNs - skippedNs;
        pastNs = nowNs;
        counters.bytesIn += length;
        if (!framing.isLite()) {
            return readPackets(link, from, bytes, offset, offset + length, nowNs) >= 0;
        }
        Segment joined = streams.join(link, bytes, offset, length);
        byte[] source = joined == null ? bytes : joined.bytes;
        int end = joined == null ? offset + length : joined.length;
        int rest = readPackets(link, from, source, joined == null ? offset : 0, end, nowNs);
        streams.keep(link, from, source, rest < 0 ? end : rest, end, nowNs);
        return rest >= 0;
    }

    /** Ends a link's connections at the next flush, without telling their peers. */
    public final void linkClosed(Link link) {
        streams.discard(link);
        for (Connection connection : table.on(link)) {
            connection.closeSilently(CloseCause.LINK_CLOSED);
        }
    }

    /** Wakes the connections whose timers are due. They act in the next flush. */
    public final void tick(long ownerNs) {
        long nowNs = ownerNs - skippedNs;
        streams.closeOverdue(nowNs);
        for (TimerWheel.Timer due = timers.poll(nowNs); due != null; due = timers.poll(nowNs)) {
            markDirty(due.owner);
        }
    }

    /** Sends what has been queued or has fallen due, and reports verdicts and closes. */
    public final void flush(long ownerNs) {
        long nowNs = ownerNs - skippedNs;
        pastNs = nowNs;
        reportVerdicts();
        for (Connection connection = dirty.poll(); connection != null; connection = dirty.poll()) {
            connection.dirty = false;
            service(connection, nowNs);
            reportVerdicts();
        }
    }

    /** When to tick and flush again: a time that has passed if there is work now, {@link Long#MAX_VALUE} if never. */
    public final long nextDeadlineNs() {
        long dueNs =
                dirty.isEmpty() && verdicts.isEmpty() ? Math.min(timers.nextDeadlineNs(), streams.dueNs()) : pastNs;
        return dueNs == TimerWheel.NEVER ? dueNs : dueNs + skippedNs;
    }

    /**
     * Moves every deadline by a time in which the owner did not serve. Otherwise all that fell due would be sent at
     * once.
     */
    public final void skip(long pauseNs) {
        skippedNs += pauseNs;
    }

    /** The connections whose close has not been reported. */
    public final int connections() {
        return table.live();
    }

    public final List<Connection> snapshot() {
        return table.snapshot();
    }

    /** Counts closed connections too, for the two seconds in which they may still acknowledge a DISCONNECT. */
    public final int tableSize() {
        return table.size();
    }

    public final int timers() {
        return timers.size();
    }

    /** What counts against {@link Limits#bufferBytes}. */
    public final long bufferedBytes() {
        return pool.usedBytes();
    }

    public final Counters counters() {
        return counters;
    }

    /** Takes a SYN, a CONNECT or an ack of either. The route is valid during the call only. */
    abstract void onHandshake(
            PeerRoute route, PacketFormat format, Packet packet, @Nullable Connection existing, long nowNs);

    /** Drops the packet that is being read, and tells the listener. */
    final void reject(Drop reason, PeerRoute route, byte[] signature) {
        counters.count(reason);
        listener.onRejected(reason, route.address, packet.bytes, packetStart, packetEnd - packetStart, signature);
    }

    final void markDirty(Connection connection) {
        if (!connection.dirty) {
            connection.dirty = true;
            dirty.add(connection);
        }
    }

    final void service(Connection connection, long nowNs) {
        long deadlineNs = connection.service(nowNs);
        if (deadlineNs == TimerWheel.NEVER) {
            forget(connection);
        } else {
            timers.set(connection.timer, deadlineNs, nowNs);
        }
    }

    final void forget(Connection connection) {
        timers.cancel(connection.timer);
        table.remove(connection);
    }

    final void report(Connection connection, long token, boolean acknowledged) {
        verdicts.add(new Verdict(connection, token, acknowledged));
    }

    /** Reports a close. Returns until when the connection stays in the table, or {@code NEVER} if it leaves now. */
    final long onEnded(Connection connection, CloseCause reason, long nowNs) {
        table.retire(connection);
        boolean lingers =
                reason == CloseCause.DISCONNECTED && this instanceof PrudpServer && table.lingering() <= MAX_LINGERING;
        if (!lingers) {
            forget(connection);
        }
        counters.count(reason);
        reportVerdicts();
        listener.onClose(connection, reason);
        return lingers ? nowNs + LINGER_NS : TimerWheel.NEVER;
    }

    /** Makes room for a connection to buffer more. Returns false if that has ended the connection itself. */
    final boolean reserve(Connection asking, long bytes) {
        if (pool.hasRoom(bytes)) {
            return true;
        }
        evictLargest(asking, bytes);
        return !asking.isOver();
    }

    /** Frees buffers at the cost of whoever holds the most. What a connection asks for counts as held by it. */
    final void evictLargest(@Nullable Connection asking, long askedBytes) {
        List<BufferUse> uses = new ArrayList<>();
        for (Connection connection : table.snapshot()) {
            long bytes = connection.bufferedBytes() + (connection == asking ? askedBytes : 0);
            if (bytes > 0) {
                uses.add(new BufferUse(connection.holder(), bytes, connection::evict));
            }
        }
        streams.addUsesTo(uses);
        BufferUse.evictLargest(uses, pool.limit());
    }

    /** Space to join the fragments of one message in. */
    final byte[] messageBuffer(int length) {
        if (messageBuffer.length < length) {
            messageBuffer = new byte[Math.max(length, Math.min(2 * messageBuffer.length, limits.messageBytes()))];
        }
        return messageBuffer;
    }

    /** Writes what is pending for these connections, which it names by their places in the list. */
    final void savePending(NexWriter out, List<Connection> connections, ToIntFunction<Link> links) {
        IdentityHashMap<Connection, Integer> numbers = new IdentityHashMap<>(connections.size());
        connections.forEach(connection -> numbers.put(connection, numbers.size()));
        ToIntFunction<Connection> numberOf = connection -> Objects.requireNonNull(numbers.get(connection));
        out.u64(pastNs).u64(skippedNs);
        timers.save(out, numberOf);
        streams.save(out, links);
        // One that has been replaced may still be queued, with nothing left to do.
        List<Connection> queued = dirty.stream().filter(numbers::containsKey).toList();
        out.s32(queued.size());
        queued.forEach(connection -> out.s32(numberOf.applyAsInt(connection)));
        out.s32(verdicts.size());
        verdicts.forEach(verdict -> out.s32(numberOf.applyAsInt(verdict.connection()))
                .u64(verdict.token())
                .bool(verdict.acknowledged()));
    }

    final void loadPending(NexReader in, List<Connection> connections, IntFunction<Link> links) {
        pastNs = in.u64();
        skippedNs = in.u64();
        timers.load(in, connections);
        streams.load(in, links);
        for (int left = in.s32(); left > 0; left--) {
            markDirty(connections.get(in.s32()));
        }
        for (int left = in.s32(); left > 0; left--) {
            report(connections.get(in.s32()), in.u64(), in.bool());
        }
    }

    /** Returns the offset of the first byte that is not part of a whole packet, or -1 after junk. */
    private int readPackets(Link link, Address from, byte[] bytes, int offset, int end, long nowNs) {
        PacketFormat format = framing.formatOf(bytes, offset, end);
        int at = offset;
        do {
            int next = format.decode(bytes, at, end, packet);
            if (next == PacketFormat.INCOMPLETE) {
                break;
            }
            if (next < 0) {
                Drop reason = next == PacketFormat.BAD_CHECKSUM ? Drop.BAD_CHECKSUM : Drop.MALFORMED;
                counters.count(reason);
                listener.onRejected(reason, from, bytes, at, end - at, Packet.NONE);
                return -1;
            }
            counters.packetsIn++;
            packetStart = at;
            packetEnd = next;
            dispatch(table.route(link, from, packet.destination, packet.source), format, nowNs);
            at = next;
        } while (at < end);
        return at;
    }

    private void dispatch(PeerRoute route, PacketFormat format, long nowNs) {
        Connection connection = table.get(route);
        if (packet.isHandshake()) {
            onHandshake(route, format, packet, connection, nowNs);
        } else if (connection != null) {
            connection.receive(format, packet, nowNs);
        } else {
            counters.count(Drop.NO_CONNECTION);
        }
    }

    private void reportVerdicts() {
        for (Verdict verdict = verdicts.poll(); verdict != null; verdict = verdicts.poll()) {
            listener.onDelivery(verdict.connection(), verdict.token(), verdict.acknowledged());
        }
    }
}
