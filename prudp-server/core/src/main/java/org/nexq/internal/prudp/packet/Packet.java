package org.nexq.internal.prudp.packet;

import java.util.Arrays;

/** A packet of any format. One object serves packet after packet, and its payload is a view of someone's bytes. */
public final class Packet {
    public static final int SYN = 0;
    public static final int CONNECT = 1;
    public static final int DATA = 2;
    public static final int DISCONNECT = 3;
    public static final int PING = 4;

    public static final int ACK = 0x001;
    public static final int RELIABLE = 0x002;
    public static final int NEED_ACK = 0x004;
    public static final int HAS_SIZE = 0x008;
    public static final int MULTI_ACK = 0x200;

    /** The stream type of Quazal and NEX 1. */
    public static final int OLD_SECURE_STREAM = 3;

    public static final int SECURE_STREAM = 10;

    public static final int MAX_PAYLOAD = 0xFFFF;
    /** The most that a format puts around the payload of a packet that it encodes. */
    public static final int MAX_OVERHEAD = 64;

    public static final byte[] NONE = {};

    public int type;
    public int flags;
    /** The stream type in the high byte, the virtual port in the low one. */
    public int source;
    /** As {@link #source}. */
    public int destination;

    public int sessionId;
    public int substream;
    public int sequence;
    public int fragment;

    // Only SYN, CONNECT and their acks have the next five.
    public int minorVersion;
    public int functions;
    public int maxSubstream;
    public int firstUnreliableId;
    /** On v0 only the first four bytes count. */
    public final byte[] connectionSignature = new byte[16];

    public byte[] bytes = NONE;
    public int payloadOffset;
    public int payloadLength;

    /** Where a decoded packet's signature lies in {@link #bytes}, or -1 if it has none. */
    int signatureOffset;

    public static int virtualPort(int streamType, int port) {
        return streamType << 8 | port;
    }

    public static int streamType(int virtualPort) {
        return virtualPort >> 8;
    }

    public static int port(int virtualPort) {
        return virtualPort & 0xFF;
    }

    /** Whether a stream carries RMC to a game server. The others run between peers, and ignore the access key. */
    public static boolean isSecureStream(int virtualPort) {
        return streamType(virtualPort) == SECURE_STREAM || streamType(virtualPort) == OLD_SECURE_STREAM;
    }

    /** Makes this a packet with no payload and all other fields zero. */
    public Packet reset(int type, int flags) {
        this.type = type;
        this.flags = flags;
        source = 0;
        destination = 0;
        sessionId = 0;
        substream = 0;
        sequence = 0;
        fragment = 0;
        minorVersion = 0;
        functions = 0;
        maxSubstream = 0;
        firstUnreliableId = 0;
        Arrays.fill(connectionSignature, (byte) 0);
        signatureOffset = -1;
        return payload(NONE, 0, 0);
    }

    public Packet payload(byte[] bytes, int offset, int length) {
        this.bytes = bytes;
        payloadOffset = offset;
        payloadLength = length;
        return this;
    }

    public byte[] copyOfPayload() {
        return Arrays.copyOfRange(bytes, payloadOffset, payloadOffset + payloadLength);
    }

    /** Whether any of these flags is set. */
    public boolean has(int flag) {
        return (flags & flag) != 0;
    }

    public boolean isHandshake() {
        return type == SYN || type == CONNECT;
    }

    /** Reads a virtual port from the one byte that v0 and v1 give it. */
    static int widen(byte nibbles) {
        return virtualPort(nibbles >> 4 & 0xF, nibbles & 0xF);
    }

    static byte narrow(int virtualPort) {
        return (byte) (streamType(virtualPort) << 4 | port(virtualPort));
    }

    /** Copies the payload out, and returns the offset after it. */
    int writePayload(byte[] out, int offset) {
        System.arraycopy(bytes, payloadOffset, out, offset, payloadLength);
        return offset + payloadLength;
    }
}
