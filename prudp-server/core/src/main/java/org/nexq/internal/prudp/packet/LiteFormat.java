package org.nexq.internal.prudp.packet;

import static org.nexq.internal.prudp.packet.LittleEndian.put;
import static org.nexq.internal.prudp.packet.LittleEndian.u16;
import static org.nexq.internal.prudp.packet.LittleEndian.u8;

/** PRUDP Lite: a 12-byte header, options and the payload. It trusts its WebSocket, so only CONNECT is signed. */
public final class LiteFormat implements PacketFormat {
    private static final int HEADER_SIZE = 12;

    private static final int MAGIC = 0x80;

    private final byte[] keyHash;
    private final Hmac hmac;

    public LiteFormat(String accessKey) {
        keyHash = AccessKey.of(accessKey).md5();
        hmac = new Hmac(keyHash);
    }

    /** The size of the packet whose whole header is at {@code offset}. */
    private static int packetSize(byte[] bytes, int offset) {
        return HEADER_SIZE + u8(bytes, offset + 1) + u16(bytes, offset + 2);
    }

    @Override
    public int connectionSignatureSize() {
        return 16;
    }

    @Override
    public int decode(byte[] bytes, int offset, int end, Packet packet) {
        if (offset < end && u8(bytes, offset) != MAGIC) {
            return MALFORMED;
        }
        if (end - offset < HEADER_SIZE || end - offset < packetSize(bytes, offset)) {
            return INCOMPLETE;
        }
        int payloadOffset = offset + HEADER_SIZE + u8(bytes, offset + 1);
        int typeAndFlags = u16(bytes, offset + 8);
        packet.reset(typeAndFlags & 0xF, typeAndFlags >> 4);
        if (!Options.read(bytes, offset + HEADER_SIZE, payloadOffset, packet)) {
            return MALFORMED;
        }
        int streamTypes = u8(bytes, offset + 4);
        packet.source = Packet.virtualPort(streamTypes >> 4, u8(bytes, offset + 5));
        packet.destination = Packet.virtualPort(streamTypes & 0xF, u8(bytes, offset + 6));
        packet.fragment = u8(bytes, offset + 7);
        packet.sequence = u16(bytes, offset + 10);
        packet.maxSubstream = 0;
        packet.payload(bytes, payloadOffset, u16(bytes, offset + 2));
        return payloadOffset + packet.payloadLength;
    }

    @Override
    public boolean verify(Packet packet, byte[] sessionKey, byte[] connectionSignature) {
        return !isSigned(packet)
                || (packet.signatureOffset >= 0
                        && Hmac.matches(sign(connectionSignature), packet.bytes, packet.signatureOffset, Hmac.SIZE));
    }

    @Override
    public int encode(Packet packet, byte[] sessionKey, byte[] connectionSignature, byte[] out, int offset) {
        int at = offset + HEADER_SIZE;
        if (packet.isHandshake()) {
            at = Options.writeSupport(out, at, packet);
        }
        if (packet.type == Packet.SYN && packet.has(Packet.ACK)) {
            at = Options.write(out, at, Options.CONNECTION_SIGNATURE, packet.connectionSignature);
        } else if (isSigned(packet)) {
            at = Options.write(out, at, Options.LITE_SIGNATURE, sign(connectionSignature));
        }
        out[offset] = (byte) MAGIC;
        out[offset + 1] = (byte) (at - offset - HEADER_SIZE);
        put(out, offset + 2, 2, packet.payloadLength);
        out[offset + 4] = (byte) (Packet.streamType(packet.source) << 4 | Packet.streamType(packet.destination));
        out[offset + 5] = (byte) Packet.port(packet.source);
        out[offset + 6] = (byte) Packet.port(packet.destination);
        out[offset + 7] = (byte) packet.fragment;
        put(out, offset + 8, 2, packet.flags << 4 | packet.type);
        put(out, offset + 10, 2, packet.sequence);
        return packet.writePayload(out, at);
    }

    private static boolean isSigned(Packet packet) {
        return packet.type == Packet.CONNECT && !packet.has(Packet.ACK);
    }

    private byte[] sign(byte[] connectionSignature) {
        return hmac.update(keyHash).update(connectionSignature).finish();
    }
}
