package org.nexq.internal.front.cluster;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;

/**
 * The sending half of a stream. NATS drops what it cannot deliver and has no back-pressure, so chunks are kept until
 * they are acknowledged, and only a window of them is in flight. The window is far below the size at which NATS drops a
 * slow consumer.
 */
final class OutStream {
    private static final int WINDOW_BYTES = 2 << 20;
    private static final long RESEND_AFTER_NS = TimeUnit.SECONDS.toNanos(1);

    private final long from;
    private final long epoch;
    private final ByteArrayOutputStream open = new ByteArrayOutputStream();
    private final ArrayDeque<Frame.Chunk> unsent = new ArrayDeque<>();
    private final ArrayDeque<Frame.Chunk> sent = new ArrayDeque<>();
    private final int chunkBytes;
    private long cut;
    private long acknowledged;
    private long progressNs;

    OutStream(long from, long epoch, int chunkBytes) {
        this.from = from;
        this.epoch = epoch;
        this.chunkBytes = chunkBytes;
    }

    long epoch() {
        return epoch;
    }

    /** What it holds in memory. */
    long backlogBytes() {
        return cut - acknowledged + open.size();
    }

    /** Adds a message, which may span chunks. */
    void write(byte[] message, int length) {
        append(ByteBuffer.allocate(Integer.BYTES).putInt(length).array(), Integer.BYTES);
        append(message, length);
    }

    /** Sends what the window allows. When nothing has been acknowledged for a while, that is all of it again. */
    void flush(long nowNs, Consumer<Frame> wire) {
        if (sent.isEmpty()) {
            progressNs = nowNs;
        } else if (nowNs - progressNs >= RESEND_AFTER_NS) {
            progressNs = nowNs;
            sent.forEach(wire);
        }
        if (unsent.isEmpty() && open.size() > 0) {
            cutChunk();
        }
        while (!unsent.isEmpty() && unsent.element().offset() - acknowledged < WINDOW_BYTES) {
            sent.add(unsent.remove());
            wire.accept(sent.getLast());
        }
    }

    void acknowledge(Frame.Ack ack, long nowNs) {
        while (ack.epoch() == epoch && !sent.isEmpty() && sent.element().end() <= ack.offset()) {
            acknowledged += sent.remove().bytes().length;
            progressNs = nowNs;
        }
    }

    void save(EnvelopeWriter out) {
        out.number(epoch).integer(chunkBytes).number(cut).number(acknowledged).bytes(open.toByteArray());
        out.list(
                Stream.concat(sent.stream(), unsent.stream()).toList(),
                (o, chunk) -> o.number(chunk.offset()).bytes(chunk.bytes()));
    }

    /** What was not acknowledged is sent again at once. */
    static OutStream load(EnvelopeReader in, long from) {
        OutStream stream = new OutStream(from, in.number(), in.integer());
        stream.cut = in.number();
        stream.acknowledged = in.number();
        stream.open.writeBytes(in.bytes());
        in.forEach(() -> stream.unsent.add(new Frame.Chunk(from, stream.epoch, in.number(), in.bytes())));
        return stream;
    }

    private void append(byte[] bytes, int length) {
        for (int done = 0; done < length; ) {
            int part = Math.min(length - done, chunkBytes - open.size());
            open.write(bytes, done, part);
            done += part;
            if (open.size() == chunkBytes) {
                cutChunk();
            }
        }
    }

    private void cutChunk() {
        unsent.add(new Frame.Chunk(from, epoch, cut, open.toByteArray()));
        cut += open.size();
        open.reset();
    }
}
