package org.nexq.internal.prudp.packet;

import static org.nexq.internal.prudp.packet.LittleEndian.i32;
import static org.nexq.internal.prudp.packet.LittleEndian.put;
import static org.nexq.internal.prudp.packet.LittleEndian.u16;
import static org.nexq.internal.prudp.packet.LittleEndian.u8;

import org.nexq.model.Dialect;
import org.nexq.model.Dialect.V0Signature;

/** PRUDP v0: a header with a 4-byte signature, fields that depend on type and flags, the payload and a checksum. */
public final class V0Format implements PacketFormat {
    private static final int SIGNATURE_SIZE = 4;
    private static final int SHORTEST_SYN = 15;
    private static final int LONGEST_SYN = 21;
    private static final byte[] ZEROS = new byte[SIGNATURE_SIZE];
    private static final byte[] EMPTY_FRIENDS_DATA = {0x78, 0x56, 0x34, 0x12};

    private final V0Signature rule;
    private final int flagsSize;
    private final int typeBits;
    private final int checksumSize;
    private final int keySum;
    private final Hmac hmac;
    private final byte[] ids = new byte[3];

    public V0Format(String accessKey, Dialect dialect) {
        AccessKey key = AccessKey.of(accessKey);
        rule = dialect.v0Signature();
        flagsSize = dialect.v0FlagsSize();
        typeBits = flagsSize == 1 ? 3 : 4;
        checksumSize = dialect.v0ChecksumSize();
        keySum = key.sum() & 0xFF;
        hmac = new Hmac(key.md5());
    }

    /**
     * Whether the bytes could be a SYN to a game server, whatever the access key and the sizes of flags and checksum.
     */
    public static boolean mayBeSyn(byte[] bytes, int offset, int length) {
        return length >= SHORTEST_SYN
                && length <= LONGEST_SYN
                && Packet.isSecureStream(Packet.widen(bytes[offset]))
                && Packet.isSecureStream(Packet.widen(bytes[offset + 1]))
                && (bytes[offset + 2] & 7) == Packet.SYN;
    }

    /** Whether the bytes are a client's SYN with this format's sizes of flags and checksum, whatever the access key. */
    public boolean isSyn(byte[] bytes, int offset, int end) {
        Packet packet = new Packet();
        return decode(bytes, offset, end, packet) != MALFORMED
                && packet.type == Packet.SYN
                && packet.payloadLength == 0
                && packet.has(Packet.NEED_ACK)
                && !packet.has(Packet.ACK)
                && packet.payloadOffset + checksumSize == end;
    }

    @Override
    public int connectionSignatureSize() {
        return SIGNATURE_SIZE;
    }

    @Override
    public int decode(byte[] bytes, int offset, int end, Packet packet) {
        int at = offset + 2 + flagsSize;
        if (at > end) {
            return MALFORMED;
        }
        int typeAndFlags = flagsSize == 1 ? u8(bytes, offset + 2) : u16(bytes, offset + 2);
        packet.reset(typeAndFlags & ((1 << typeBits) - 1), typeAndFlags >> typeBits);
        int payloadOffset = at + fieldsSize(packet);
        int room = end - checksumSize - payloadOffset;
        if (room < 0) {
            return MALFORMED;
        }
        int length = packet.has(Packet.HAS_SIZE) ? u16(bytes, payloadOffset - 2) : room;
        if (length > room) {
            return MALFORMED;
        }
        packet.source = Packet.widen(bytes[offset]);
        packet.destination = Packet.widen(bytes[offset + 1]);
        packet.sessionId = u8(bytes, at);
        packet.signatureOffset = at + 1;
        packet.sequence = u16(bytes, at + 5);
        if (packet.isHandshake()) {
            System.arraycopy(bytes, at + 7, packet.connectionSignature, 0, SIGNATURE_SIZE);
        } else if (packet.type == Packet.DATA) {
            packet.fragment = u8(bytes, at + 7);
        }
        packet.payload(bytes, payloadOffset, length);
        int checksumOffset = payloadOffset + length;
        int received = checksumSize == 1 ? u8(bytes, checksumOffset) : i32(bytes, checksumOffset);
        return received == checksum(packet, bytes, offset, checksumOffset)
                ? checksumOffset + checksumSize
                : BAD_CHECKSUM;
    }

    @Override
    public boolean verify(Packet packet, byte[] sessionKey, byte[] connectionSignature) {
        // Cemu's friends client leaves the signature of its PING acks at zero.
        boolean mayBeZero = rule == V0Signature.FRIENDS && packet.type == Packet.PING && packet.has(Packet.ACK);
        return carries(packet, sign(packet, sessionKey, connectionSignature)) || (mayBeZero && carries(packet, ZEROS));
    }

    @Override
    public int encode(Packet packet, byte[] sessionKey, byte[] connectionSignature, byte[] out, int offset) {
        out[offset] = Packet.narrow(packet.source);
        out[offset + 1] = Packet.narrow(packet.destination);
        int at = put(out, offset + 2, flagsSize, packet.flags << typeBits | packet.type);
        at = put(out, at, 1, packet.sessionId);
        at = put(out, at, SIGNATURE_SIZE, i32(sign(packet, sessionKey, connectionSignature), 0));
        at = put(out, at, 2, packet.sequence);
        if (packet.isHandshake()) {
            at = put(out, at, SIGNATURE_SIZE, i32(packet.connectionSignature, 0));
        } else if (packet.type == Packet.DATA) {
            at = put(out, at, 1, packet.fragment);
        }
        if (packet.has(Packet.HAS_SIZE)) {
            at = put(out, at, 2, packet.payloadLength);
        }
        at = packet.writePayload(out, at);
        return put(out, at, checksumSize, checksum(packet, out, offset, at));
    }

    /** The bytes between the flags and the payload. */
    private static int fieldsSize(Packet packet) {
        int byType = packet.isHandshake() ? SIGNATURE_SIZE : packet.type == Packet.DATA ? 1 : 0;
        return 1 + SIGNATURE_SIZE + 2 + byType + (packet.has(Packet.HAS_SIZE) ? 2 : 0);
    }

    private static boolean carries(Packet packet, byte[] signature) {
        return Hmac.matches(signature, packet.bytes, packet.signatureOffset, SIGNATURE_SIZE);
    }

    /** The signature is the first four bytes of the result. */
    private byte[] sign(Packet packet, byte[] sessionKey, byte[] connectionSignature) {
        if (rule == V0Signature.GAMES && (packet.type == Packet.DATA || packet.type == Packet.DISCONNECT)) {
            put(ids, 0, ids.length, packet.fragment << 16 | packet.sequence);
            hmac.update(sessionKey).update(ids);
        } else if (rule != V0Signature.FRIENDS || packet.type != Packet.DATA) {
            return connectionSignature.length == 0 ? ZEROS : connectionSignature;
        } else if (packet.payloadLength == 0) {
            return EMPTY_FRIENDS_DATA;
        }
        return hmac.update(packet.bytes, packet.payloadOffset, packet.payloadLength)
                .finish();
    }

    private int checksum(Packet packet, byte[] bytes, int offset, int end) {
        int base = Packet.isSecureStream(packet.destination) ? keySum : 0;
        int words = 0;
        int at = offset;
        for (; at + Integer.BYTES <= end; at += Integer.BYTES) {
            words += i32(bytes, at);
        }
        int tail = 0;
        for (int shift = 0; at < end; at++, shift += 8) {
            tail |= u8(bytes, at) << shift;
        }
        return checksumSize == 1 ? (base + byteSum(words) + byteSum(tail)) & 0xFF : base + words + tail;
    }

    /** Only the low byte of the result counts. */
    private static int byteSum(int word) {
        return word + (word >> 8) + (word >> 16) + (word >> 24);
    }
}
