package org.nexq.internal.prudp;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.kerberos.Rc4;
import org.nexq.internal.prudp.packet.Packet;
import org.nexq.internal.rmc.DeliveryClass;
import org.nexq.model.Dialect;

/** Compresses and encrypts payloads as the dialect asks, and undoes both. An empty payload stays empty. */
final class Payloads {
    private static final Rc4 AT_START = Ciphers.withDefaultKey();

    private final @Nullable Compressor compressor;
    private final boolean encrypted;
    private final boolean sealsHandshake;
    /** Quazal starts afresh for every packet, under one key, so all connections can share a state. */
    private final @Nullable Rc4 perPacket;

    private byte[] decrypted = new byte[0];
    private final byte[] decompressed;

    Payloads(Dialect dialect, Limits limits) {
        compressor = switch (dialect.compression()) {
            case NONE -> null;
            case ZLIB -> new Compressor.Zlib();
            case LZO -> new Compressor.Lzo();
        };
        encrypted = dialect.version() != Dialect.Version.LITE && dialect.encryption() != Dialect.Encryption.NONE;
        perPacket =
                encrypted && dialect.encryption() == Dialect.Encryption.PER_PACKET ? Ciphers.withDefaultKey() : null;
        sealsHandshake = perPacket != null || dialect.encryptedConnect();
        decompressed = new byte[compressor == null ? 0 : limits.decompressedBytes()];
    }

    /** Seals a segment in place, once it has its sequence id. Reliable ones must come in their order. */
    void seal(Segment segment, Ciphers ciphers, int sessionId) {
        if (segment.length > 0) {
            Rc4 cipher = !usesStreams()
                    ? restarted()
                    : segment.delivery == DeliveryClass.RELIABLE
                            ? ciphers.reliable(segment.substream, true)
                            : ciphers.unreliable(segment.sequence, sessionId);
            segment.length = seal(segment.bytes, segment.length, cipher);
        }
    }

    /** Opens the next payload of a substream into {@link #plain}. Returns its length, or a {@link Compressor} code. */
    int openReliable(byte[] bytes, int offset, int length, Ciphers ciphers, int substream) {
        return open(bytes, offset, length, usesStreams() ? ciphers.reliable(substream, false) : restarted());
    }

    /** As {@link #openReliable}. */
    int openUnreliable(Packet packet, Ciphers ciphers) {
        Rc4 cipher = usesStreams() ? ciphers.unreliable(packet.sequence, packet.sessionId) : restarted();
        return open(packet.bytes, packet.payloadOffset, packet.payloadLength, cipher);
    }

    /** The payload that was opened last. Ask again after each, since the buffer grows to fit. */
    byte[] plain() {
        return compressor == null ? decrypted : decompressed;
    }

    /** Only Quazal and some NEX 1 games seal the payloads of CONNECT and its ack. */
    byte[] sealHandshake(byte[] payload) {
        if (!sealsHandshake || payload.length == 0) {
            return payload;
        }
        byte[] sealed = Arrays.copyOf(payload, payload.length + Compressor.MAX_GROWTH);
        return Arrays.copyOf(sealed, seal(sealed, payload.length, Ciphers.withDefaultKey()));
    }

    /** A payload that does not open comes back empty. */
    byte[] openHandshake(Packet packet) {
        if (!sealsHandshake) {
            return packet.copyOfPayload();
        }
        int length = open(packet.bytes, packet.payloadOffset, packet.payloadLength, Ciphers.withDefaultKey());
        return Arrays.copyOf(plain(), Math.max(0, length));
    }

    private int seal(byte[] bytes, int length, @Nullable Rc4 cipher) {
        int size = compressor == null ? length : compressor.compress(bytes, length);
        if (cipher != null) {
            cipher.apply(bytes, 0, size, bytes, 0);
        }
        return size;
    }

    private int open(byte[] bytes, int offset, int length, @Nullable Rc4 cipher) {
        if (length > decrypted.length) {
            decrypted = new byte[2 * Integer.highestOneBit(length)];
        }
        if (cipher != null) {
            cipher.apply(bytes, offset, length, decrypted, 0);
        } else {
            System.arraycopy(bytes, offset, decrypted, 0, length);
        }
        return compressor == null || length == 0 ? length : compressor.decompress(decrypted, length, decompressed);
    }

    private boolean usesStreams() {
        return encrypted && perPacket == null;
    }

    private @Nullable Rc4 restarted() {
        if (perPacket != null) {
            perPacket.copy(AT_START);
        }
        return perPacket;
    }
}
