package org.nexq.internal.prudp.packet;

import static org.nexq.internal.prudp.packet.LittleEndian.i32;
import static org.nexq.internal.prudp.packet.LittleEndian.put;
import static org.nexq.internal.prudp.packet.LittleEndian.u16;
import static org.nexq.internal.prudp.packet.LittleEndian.u8;

/** The id, size and value triples that follow a v1 or Lite header. */
final class Options {
    private static final int SUPPORT = 0;
    static final int CONNECTION_SIGNATURE = 1;
    static final int FRAGMENT = 2;
    static final int FIRST_UNRELIABLE_ID = 3;
    static final int MAX_SUBSTREAM = 4;
    static final int LITE_SIGNATURE = 0x80;

    private static final int UNKNOWN = -1;

    private Options() {}

    /** Reads options in any order, and skips unknown ones. Returns whether they were well formed. */
    static boolean read(byte[] bytes, int offset, int end, Packet packet) {
        int at = offset;
        while (at + 2 <= end) {
            int id = u8(bytes, at);
            int size = u8(bytes, at + 1);
            int value = at + 2;
            at = value + size;
            if (at > end || (size != sizeOf(id) && sizeOf(id) != UNKNOWN)) {
                return false;
            }
            switch (id) {
                case SUPPORT -> {
                    packet.minorVersion = u8(bytes, value);
                    packet.functions = i32(bytes, value) >>> 8;
                }
                case CONNECTION_SIGNATURE -> System.arraycopy(bytes, value, packet.connectionSignature, 0, size);
                case FRAGMENT -> packet.fragment = u8(bytes, value);
                case FIRST_UNRELIABLE_ID -> packet.firstUnreliableId = u16(bytes, value);
                case MAX_SUBSTREAM -> packet.maxSubstream = u8(bytes, value);
                case LITE_SIGNATURE -> packet.signatureOffset = value;
                default -> {}
            }
        }
        return at == end;
    }

    static int writeSupport(byte[] out, int offset, Packet packet) {
        return write(out, offset, SUPPORT, packet.functions << 8 | packet.minorVersion);
    }

    static int write(byte[] out, int offset, int id, int value) {
        return put(out, writeHeader(out, offset, id), sizeOf(id), value);
    }

    static int write(byte[] out, int offset, int id, byte[] value) {
        int at = writeHeader(out, offset, id);
        System.arraycopy(value, 0, out, at, sizeOf(id));
        return at + sizeOf(id);
    }

    private static int writeHeader(byte[] out, int offset, int id) {
        out[offset] = (byte) id;
        out[offset + 1] = (byte) sizeOf(id);
        return offset + 2;
    }

    private static int sizeOf(int id) {
        return switch (id) {
            case FRAGMENT, MAX_SUBSTREAM -> 1;
            case FIRST_UNRELIABLE_ID -> 2;
            case SUPPORT -> 4;
            case CONNECTION_SIGNATURE, LITE_SIGNATURE -> 16;
            default -> UNKNOWN;
        };
    }
}
