package org.nexq.internal.prudp;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.nexq.internal.prudp.packet.Packet;
import org.nexq.model.Dialect;

/**
 * Turns one direction of a captured connection into messages. Unlike a {@link Receiver} it sends and verifies nothing.
 */
public final class PassiveReceiver {
    /** A packet that is still missing behind this many others is missing from the capture. */
    private static final int MAX_EARLY_PACKETS = 512;

    private static final int MAX_MESSAGE_BYTES = 16 << 20;
    private static final int EARLY_OVERHEAD = 100;

    private record Early(int type, int fragment, byte[] payload) {}

    private static final class Stream {
        final Map<Integer, Early> early = new HashMap<>();
        ByteArrayOutputStream message = new ByteArrayOutputStream(0);
        int expected;

        Stream(int firstSequence) {
            expected = firstSequence;
        }
    }

    private final Payloads payloads;
    private final Ciphers ciphers;
    private final boolean fromClient;
    private final Map<Integer, Stream> streams = new HashMap<>();
    private final RecentIds unreliableIds = new RecentIds();
    private boolean broken;
    private long heldBytes;

    /** The session key is empty on the auth endpoint. */
    public PassiveReceiver(Dialect dialect, byte[] sessionKey, boolean fromClient) {
        payloads = new Payloads(dialect, Limits.DEFAULT);
        ciphers = new Ciphers(sessionKey);
        this.fromClient = fromClient;
    }

    /** Returns the payload of a CONNECT in clear. */
    public static byte[] openHandshake(Dialect dialect, Packet connect) {
        return new Payloads(dialect, Limits.DEFAULT).openHandshake(connect);
    }

    /** Takes any packet of its direction, and passes on the messages that this completes. */
    public void receive(Packet packet, Consumer<byte[]> messages) {
        if (broken || packet.isHandshake() || packet.has(Packet.ACK | Packet.MULTI_ACK)) {
            return;
        }
        if (packet.has(Packet.RELIABLE)) {
            receiveReliable(packet, messages);
        } else if (packet.type == Packet.DATA
                && !unreliableIds.isStale(packet.sequence)
                && unreliableIds.add(packet.sequence)) {
            int length = payloads.openUnreliable(packet, ciphers);
            if (length > 0) {
                messages.accept(Arrays.copyOf(payloads.plain(), length));
            }
        }
    }

    /** What it holds of unfinished messages, and of packets that came early. */
    public long heldBytes() {
        return heldBytes;
    }

    /** Whether some messages could not be read, since the cipher cannot skip a packet that is missing. */
    public boolean hasGap() {
        return broken
                || streams.values().stream()
                        .flatMap(stream -> stream.early.values().stream())
                        .anyMatch(early -> early.type == Packet.DATA);
    }

    private void receiveReliable(Packet packet, Consumer<byte[]> messages) {
        // The client's CONNECT has used up its first sequence id.
        Stream stream = streams.computeIfAbsent(packet.substream, id -> new Stream(fromClient && id == 0 ? 2 : 1));
        if ((short) (packet.sequence - stream.expected) >= 0 && !stream.early.containsKey(packet.sequence)) {
            heldBytes += packet.payloadLength + EARLY_OVERHEAD;
            stream.early.put(packet.sequence, new Early(packet.type, packet.fragment, packet.copyOfPayload()));
        }
        for (Early next = stream.early.remove(stream.expected);
                next != null && !broken;
                next = stream.early.remove(stream.expected)) {
            stream.expected = (stream.expected + 1) & 0xFFFF;
            heldBytes -= next.payload.length + EARLY_OVERHEAD;
            if (next.type == Packet.DATA) {
                consume(packet.substream, stream, next, messages);
            }
        }
        if (broken || stream.early.size() > MAX_EARLY_PACKETS) {
            broken = true;
            streams.clear();
            heldBytes = 0;
        }
    }

    private void consume(int substream, Stream stream, Early data, Consumer<byte[]> messages) {
        int length = payloads.openReliable(data.payload, 0, data.payload.length, ciphers, substream);
        broken = length < 0 || stream.message.size() + length > MAX_MESSAGE_BYTES;
        if (!broken) {
            stream.message.write(payloads.plain(), 0, length);
            heldBytes += length;
            if (data.fragment == 0 && stream.message.size() > 0) {
                heldBytes -= stream.message.size();
                messages.accept(stream.message.toByteArray());
                stream.message = new ByteArrayOutputStream(0);
            }
        }
    }
}
