package org.nexq.internal.prudp;

import io.airlift.compress.MalformedInputException;
import io.airlift.compress.lzo.LzoCompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import org.nexq.internal.prudp.packet.Packet;

/** Compresses one packet's payload behind a ratio byte. A ratio of zero means that the payload is stored as it is. */
abstract sealed class Compressor {
    static final int MAX_GROWTH = 1;
    static final int CORRUPT = -1;
    static final int TOO_LARGE = -2;

    /** Nothing this short shrinks by enough to pay for the attempt. */
    private static final int MIN_LENGTH = 64;

    /** Room for the worst case of either algorithm. */
    private final byte[] packed = new byte[Packet.MAX_PAYLOAD + Packet.MAX_PAYLOAD / 8];

    /** Compresses the first {@code length} bytes in place, and returns their new length. */
    final int compress(byte[] bytes, int length) {
        int size = length < MIN_LENGTH ? length : pack(bytes, length, packed);
        int ratio = length / size + 1;
        if (size >= length || ratio > 0xFF) {
            System.arraycopy(bytes, 0, bytes, 1, length);
            bytes[0] = 0;
            return length + 1;
        }
        System.arraycopy(packed, 0, bytes, 1, size);
        bytes[0] = (byte) ratio;
        return size + 1;
    }

    /** Returns the length of the result, or a negative code. Senders round the ratio differently, so it is ignored. */
    final int decompress(byte[] bytes, int length, byte[] out) {
        if (bytes[0] != 0) {
            return unpack(bytes, 1, length - 1, out);
        }
        if (length - 1 > out.length) {
            return TOO_LARGE;
        }
        System.arraycopy(bytes, 1, out, 0, length - 1);
        return length - 1;
    }

    abstract int pack(byte[] bytes, int length, byte[] out);

    abstract int unpack(byte[] bytes, int offset, int length, byte[] out);

    static final class Zlib extends Compressor {
        private final Deflater deflater = new Deflater();
        private final Inflater inflater = new Inflater();
        private final byte[] excess = new byte[1];

        @Override
        int pack(byte[] bytes, int length, byte[] out) {
            deflater.reset();
            deflater.setInput(bytes, 0, length);
            deflater.finish();
            return deflater.deflate(out);
        }

        @Override
        int unpack(byte[] bytes, int offset, int length, byte[] out) {
            inflater.reset();
            inflater.setInput(bytes, offset, length);
            try {
                int size = inflater.inflate(out);
                if (!inflater.finished() && inflater.inflate(excess) > 0) {
                    return TOO_LARGE;
                }
                return inflater.finished() ? size : CORRUPT;
            } catch (DataFormatException e) {
                return CORRUPT;
            }
        }
    }

    /** LZO1X. Its decoder does not tell a result that is too large from a corrupt one. */
    static final class Lzo extends Compressor {
        private final LzoCompressor compressor = new LzoCompressor();
        private final LzoDecompressor decompressor = new LzoDecompressor();

        @Override
        int pack(byte[] bytes, int length, byte[] out) {
            return compressor.compress(bytes, 0, length, out, 0, out.length);
        }

        @Override
        int unpack(byte[] bytes, int offset, int length, byte[] out) {
            try {
                return decompressor.decompress(bytes, offset, length, out, 0, out.length);
            } catch (MalformedInputException e) {
                return CORRUPT;
            }
        }
    }
}
