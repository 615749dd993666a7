package org.nexq.internal.front.cluster;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.nexq.internal.envelope.Tag;
import org.nexq.internal.envelope.UpTo;
import org.nexq.internal.status.NodeState;

/** One NATS message between nodes. Any of them may be lost. */
sealed interface Frame {

    /** The format of frames and of the notices that they carry. It is part of the subject. */
    int FORMAT_VERSION = 2;

    /** The sender's run. */
    long from();

    /**
     * To all, four times a second: the address of this node's secure server, and the node's state.
     *
     * @param sinceMs when it began to serve this game. It changes if a restart removes the game and another adds it.
     */
    @Tag(0)
    record Hello(
            long from,
            String node,
            String host,
            @UpTo(0xFFFF) int port,
            NodeState state,
            int online,
            long sinceMs) implements Frame {}

    /** The bytes of a stream from {@code offset} on. A higher epoch starts the stream afresh. */
    @Tag(1)
    record Chunk(long from, long epoch, long offset, byte[] bytes) implements Frame {
        long end() {
            return offset + bytes.length;
        }

        /** The same bytes, in chunks of at most this size. */
        List<Chunk> split(int maxBytes) {
            if (bytes.length <= maxBytes) {
                return List.of(this);
            }
            List<Chunk> parts = new ArrayList<>();
            for (int at = 0; at < bytes.length; at += maxBytes) {
                byte[] part = Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + maxBytes));
                parts.add(new Chunk(from, epoch, offset + at, part));
            }
            return parts;
        }
    }

    /** All of a stream before {@code offset} has arrived. */
    @Tag(2)
    record Ack(long from, long epoch, long offset) implements Frame {}

    /** Tells a node that its lease has lapsed. It may be cut off from the database, and so unable to find out. */
    @Tag(3)
    record Lapsed(long from, long deadRun) implements Frame {}
}
