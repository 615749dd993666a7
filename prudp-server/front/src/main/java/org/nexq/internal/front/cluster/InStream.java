package org.nexq.internal.front.cluster;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.MalformedEnvelopeException;
import org.nexq.internal.lane.Lane;

/** The receiving half of a stream: it takes only the next bytes, and cuts the bytes into messages again. */
final class InStream {
    private final long epoch;
    private final ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
    private @Nullable ByteBuffer message;
    private long offset;

    InStream(long epoch) {
        this.epoch = epoch;
    }

    long epoch() {
        return epoch;
    }

    long offset() {
        return offset;
    }

    void receive(Frame.Chunk chunk, Consumer<byte[]> messages) {
        if (chunk.epoch() != epoch || chunk.offset() > offset || chunk.end() <= offset) {
            return;
        }
        // A chunk that is sent again may be cut in other places, and so begin with bytes that have come already.
        ByteBuffer in = ByteBuffer.wrap(chunk.bytes()).position((int) (offset - chunk.offset()));
        offset = chunk.end();
        while (in.hasRemaining()) {
            if (message == null && fill(length, in)) {
                int size = length.flip().getInt();
                length.clear();
                if (size < 0 || size > Lane.MAX_MESSAGE_BYTES) {
                    throw new MalformedEnvelopeException("a notice claims " + size + " bytes");
                }
                message = ByteBuffer.allocate(size);
            }
            if (message != null && fill(message, in)) {
                byte[] whole = message.array();
                message = null;
                messages.accept(whole);
            }
        }
    }

    void save(EnvelopeWriter out) {
        out.number(epoch)
                .number(offset)
                .bytes(length.array(), 0, length.position())
                .flag(message != null);
        if (message != null) {
            out.integer(message.capacity()).bytes(message.array(), 0, message.position());
        }
    }

    static InStream load(EnvelopeReader in) {
        InStream stream = new InStream(in.number());
        stream.offset = in.number();
        stream.length.put(in.bytes());
        stream.message = in.flag() ? ByteBuffer.allocate(in.integer()).put(in.bytes()) : null;
        return stream;
    }

    private static boolean fill(ByteBuffer target, ByteBuffer source) {
        int count = Math.min(target.remaining(), source.remaining());
        target.put(source.slice(source.position(), count));
        source.position(source.position() + count);
        return !target.hasRemaining();
    }
}
