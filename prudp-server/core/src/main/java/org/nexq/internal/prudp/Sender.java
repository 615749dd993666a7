package org.nexq.internal.prudp;

import static org.nexq.internal.prudp.packet.LittleEndian.u16;
import static org.nexq.internal.prudp.packet.LittleEndian.u8;

import java.util.Arrays;
import org.nexq.internal.prudp.packet.LiteFormat;
import org.nexq.internal.prudp.packet.Packet;
import org.nexq.internal.rmc.DeliveryClass;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/** Takes a connection's packets from its backlog as the budget allows, and resends them until they are acknowledged. */
final class Sender {
    /** Half the id space away from the reliable counter. */
    static final int FIRST_UNRELIABLE_ID = 0x8001;

    /** An ack does not name its class, so unreliable ids keep this far from reliable ones. */
    private static final int ID_DISTANCE = 0x4000;
    /** How far past an unacknowledged packet the sender runs. The peer has to hold all that comes between. */
    private static final int MAX_LEAD = 128;

    private final PrudpEngine engine;
    private final Connection connection;
    private final SendQueue backlog;
    private final SendBudget budget;
    private final RoundTrip roundTrip;
    /** Reliable and tracked packets, in the order in which they first left. */
    private final SegmentQueue inFlight = new SegmentQueue();

    /** The last id used on each substream. */
    private char[] lastReliableIds;

    private char nextUnreliableId = FIRST_UNRELIABLE_ID;
    private long nextSerial;
    /** The window has already shrunk for losses among the packets that were sent before this one. */
    private long recoverySerial;

    Sender(PrudpEngine engine, Connection connection, SendQueue backlog, int firstId) {
        this.engine = engine;
        this.connection = connection;
        this.backlog = backlog;
        budget = new SendBudget(engine.timing);
        roundTrip = new RoundTrip(engine.timing);
        lastReliableIds = new char[] {(char) (firstId - 1)};
    }

    /** Sends what is due and allowed, resends first. Returns when to come back. */
    long transmit(long nowNs) {
        long deadlineNs = handleTimeouts(nowNs);
        while (backlog.size() > 0 && hasRoom()) {
            Segment segment = budget.allows(inFlight.size(), nowNs) ? backlog.poll() : null;
            if (segment == null) {
                return Math.min(deadlineNs, budget.nextPacedNs());
            }
            sendFirst(segment, nowNs);
            if (segment.delivery == DeliveryClass.UNRELIABLE) {
                backlog.release(segment, false);
            } else {
                inFlight.add(segment);
                deadlineNs = Math.min(deadlineNs, segment.dueNs);
            }
        }
        return deadlineNs;
    }

    /** Acks carry no RELIABLE flag and may carry any fragment id, so neither is compared. */
    void onAck(Packet ack, long nowNs) {
        for (Segment segment = inFlight.first(); segment != null; segment = segment.next) {
            if (segment.sequence == ack.sequence && segment.type == ack.type && segment.substream == ack.substream) {
                acknowledge(segment, nowNs);
                return;
            }
        }
    }

    /** Clears reliable DATA up to a base id, and at further listed ids. Returns whether the ack was well formed. */
    boolean onAggregateAck(Packet ack, long nowNs) {
        int substream = 0;
        int base = ack.sequence;
        int list = ack.payloadOffset;
        int end = list + ack.payloadLength;
        if (ack.substream == 1 || connection.session.format instanceof LiteFormat) {
            if (ack.payloadLength < 4 || ack.payloadLength != 4 + 2 * u8(ack.bytes, list + 1)) {
                return false;
            }
            substream = u8(ack.bytes, list);
            base = u16(ack.bytes, list + 2);
            list += 4;
        } else if (ack.payloadLength % 2 != 0) {
            return false;
        }
        Segment segment = inFlight.first();
        while (segment != null) {
            Segment next = segment.next;
            if (segment.type == Packet.DATA
                    && segment.delivery == DeliveryClass.RELIABLE
                    && segment.substream == substream
                    && ((short) (base - segment.sequence) >= 0 || lists(ack.bytes, list, end, segment.sequence))) {
                acknowledge(segment, nowNs);
            }
            segment = next;
        }
        return true;
    }

    void clear() {
        for (Segment segment = inFlight.poll(); segment != null; segment = inFlight.poll()) {
            backlog.release(segment, false);
        }
    }

    int inFlight() {
        return inFlight.size();
    }

    RoundTrip roundTrip() {
        return roundTrip;
    }

    void save(NexWriter out) {
        budget.save(out);
        roundTrip.save(out);
        inFlight.save(out);
        out.u16(nextUnreliableId).u64(nextSerial).u64(recoverySerial).s32(lastReliableIds.length);
        for (char id : lastReliableIds) {
            out.u16(id);
        }
    }

    void load(NexReader in) {
        budget.load(in);
        roundTrip.load(in);
        inFlight.load(in, engine.pool);
        nextUnreliableId = (char) in.u16();
        nextSerial = in.u64();
        recoverySerial = in.u64();
        lastReliableIds = new char[in.s32()];
        for (int i = 0; i < lastReliableIds.length; i++) {
            lastReliableIds[i] = (char) in.u16();
        }
    }

    /** Resends reliable packets and gives up on tracked ones. Returns the next time that there may be any. */
    private long handleTimeouts(long nowNs) {
        long deadlineNs = TimerWheel.NEVER;
        Segment segment = inFlight.first();
        while (segment != null) {
            Segment next = segment.next;
            if (nowNs < segment.dueNs) {
                deadlineNs = Math.min(deadlineNs, segment.dueNs);
            } else if (segment.delivery == DeliveryClass.TRACKED) {
                noteLoss(segment);
                inFlight.remove(segment);
                backlog.release(segment, false);
            } else if (nowNs - segment.firstSentNs >= engine.closeAfterNs) {
                connection.abort(CloseCause.TIMEOUT);
            } else if (budget.allows(inFlight.size() - 1, nowNs)) {
                resend(segment, nowNs);
                deadlineNs = Math.min(deadlineNs, segment.dueNs);
            } else {
                deadlineNs = Math.min(deadlineNs, budget.nextPacedNs());
            }
            segment = next;
        }
        return deadlineNs;
    }

    private boolean hasRoom() {
        Segment oldest = inFlight.first();
        return budget.hasRoom(inFlight.size())
                && (oldest == null || nextSerial - oldest.serial < Math.max(MAX_LEAD, engine.timing.maxInFlight()));
    }

    private void sendFirst(Segment segment, long nowNs) {
        segment.sequence =
                segment.delivery == DeliveryClass.RELIABLE ? nextReliableId(segment.substream) : unreliableId();
        segment.serial = nextSerial++;
        segment.resent = false;
        segment.firstSentNs = nowNs;
        engine.payloads.seal(segment, connection.ciphers, connection.session.localId);
        send(segment, nowNs);
    }

    private void resend(Segment segment, long nowNs) {
        noteLoss(segment);
        segment.resent = true;
        engine.counters.resends++;
        send(segment, nowNs);
    }

    private void send(Segment segment, long nowNs) {
        int flags = switch (segment.delivery) {
            case RELIABLE -> Packet.RELIABLE | Packet.NEED_ACK;
            case TRACKED -> Packet.NEED_ACK;
            case UNRELIABLE -> 0;
        };
        if (segment.type == Packet.DATA && !engine.framing.isLite()) {
            flags |= Packet.HAS_SIZE;
        }
        Packet packet = engine.transmitter.begin(segment.type, flags).payload(segment.bytes, 0, segment.length);
        packet.substream = segment.substream;
        packet.sequence = segment.sequence;
        packet.fragment = segment.fragment;
        if (connection.bundles) {
            engine.transmitter.bundle(connection.session);
        } else {
            engine.transmitter.send(connection.session);
        }
        budget.onSent(segment.delivery, nowNs);
        segment.timeoutNs = roundTrip.timeoutNs();
        segment.dueNs = nowNs + segment.timeoutNs;
    }

    private void acknowledge(Segment segment, long nowNs) {
        if (!segment.resent) {
            long roundTripNs = nowNs - segment.firstSentNs;
            roundTrip.sample(roundTripNs);
            engine.counters.roundTrips++;
            engine.counters.roundTripNs += roundTripNs;
        }
        budget.onAcknowledged();
        inFlight.remove(segment);
        backlog.release(segment, true);
    }

    private void noteLoss(Segment segment) {
        roundTrip.backOff(segment.timeoutNs);
        if (segment.serial >= recoverySerial) {
            recoverySerial = nextSerial;
            budget.onLoss();
        }
    }

    private int nextReliableId(int substream) {
        if (substream >= lastReliableIds.length) {
            lastReliableIds = Arrays.copyOf(lastReliableIds, substream + 1);
        }
        return ++lastReliableIds[substream];
    }

    private int unreliableId() {
        int reliableId = lastReliableIds[0] + 1;
        if (Math.abs((short) (nextUnreliableId - reliableId)) < ID_DISTANCE) {
            nextUnreliableId = (char) (reliableId + 2 * ID_DISTANCE);
        }
        return nextUnreliableId++;
    }

    private static boolean lists(byte[] bytes, int offset, int end, int sequence) {
        for (int at = offset; at < end; at += 2) {
            if (u16(bytes, at) == sequence) {
                return true;
            }
        }
        return false;
    }
}
