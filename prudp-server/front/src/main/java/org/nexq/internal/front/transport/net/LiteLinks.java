package org.nexq.internal.front.transport.net;

import io.netty.channel.Channel;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.nexq.internal.prudp.Address;
import org.nexq.internal.prudp.Link;
import org.nexq.internal.prudp.PrudpEngine;

/**
 * Carries packets between the WebSockets' threads and the core on the front's loop. They cross as plain arrays, one
 * task for each read and one for each turn of the loop, so no pooled buffer is ever owned by two threads.
 */
final class LiteLinks {
    private static final int AUTH_PORT = 1;
    private static final int SECURE_PORT = 2;

    /** A socket is not read while the loop is this far behind with it. */
    private static final int MAX_UNSEEN_BYTES = 64 << 10;

    /** What a frame costs beside its bytes, so that empty ones count too. */
    private static final int FRAME_OVERHEAD_BYTES = 32;

    private final Executor loop;
    private final PrudpEngine engine;
    private final List<LiteLink> unflushed = new ArrayList<>();

    LiteLinks(Executor loop, PrudpEngine engine) {
        this.loop = loop;
        this.engine = engine;
    }

    /** Makes the link of an upgraded socket. {@code onJunk} runs on the socket's thread if it does not speak Lite. */
    LiteLink open(Channel channel, Runnable onJunk) {
        return new LiteLink(channel, onJunk);
    }

    /** Hands each socket what the core has sent it in this turn. */
    void flush() {
        for (int i = 0; i < unflushed.size(); i++) {
            unflushed.get(i).flush();
        }
        unflushed.clear();
    }

    final class LiteLink implements Link {
        private final Channel channel;
        private final Address peer;
        private final Runnable onJunk;
        private final AtomicInteger unseenBytes = new AtomicInteger();

        /** Belongs to the socket's thread. */
        private List<byte[]> incoming = new ArrayList<>();

        /** Belongs to the loop. */
        private List<byte[]> outgoing = new ArrayList<>();

        /** Belongs to the loop. */
        private boolean hungUp;

        private LiteLink(Channel channel, Runnable onJunk) {
            this.channel = channel;
            this.onJunk = onJunk;
            peer = Address.of(SocketLimiter.playerOf(channel));
        }

        void received(byte[] frame) {
            incoming.add(frame);
        }

        /** Passes what has been received to the loop. */
        void handOver() {
            if (incoming.isEmpty()) {
                return;
            }
            List<byte[]> frames = incoming;
            incoming = new ArrayList<>();
            int bytes = frames.stream()
                    .mapToInt(frame -> frame.length + FRAME_OVERHEAD_BYTES)
                    .sum();
            if (unseenBytes.addAndGet(bytes) > MAX_UNSEEN_BYTES) {
                channel.config().setAutoRead(false);
            }
            loop.execute(() -> deliver(frames, bytes));
        }

        void closed() {
            handOver();
            loop.execute(() -> engine.linkClosed(this));
        }

        @Override
        public void send(Address to, byte[] bytes, int offset, int length) {
            queue(Arrays.copyOfRange(bytes, offset, offset + length));
        }

        void queue(byte[] packet) {
            if (outgoing.isEmpty()) {
                unflushed.add(this);
            }
            outgoing.add(packet);
        }

        List<byte[]> unflushed() {
            return outgoing;
        }

        boolean hasHungUp() {
            return hungUp;
        }

        @Override
        public void hangUp() {
            hungUp = true;
            channel.close();
        }

        @Override
        public Role role(int virtualPort) {
            return switch (virtualPort) {
                case AUTH_PORT -> Role.AUTH;
                case SECURE_PORT -> Role.SECURE;
                default -> Role.NONE;
            };
        }

        private void deliver(List<byte[]> frames, int bytes) {
            long nowNs = System.nanoTime();
            for (byte[] frame : frames) {
                if (!hungUp && !engine.receive(this, peer, frame, 0, frame.length, nowNs)) {
                    channel.eventLoop().execute(onJunk);
                    break;
                }
            }
            if (unseenBytes.getAndAdd(-bytes) > MAX_UNSEEN_BYTES) {
                channel.eventLoop().execute(() -> channel.config().setAutoRead(unseenBytes.get() <= MAX_UNSEEN_BYTES));
            }
        }

        private void flush() {
            List<byte[]> packets = outgoing;
            outgoing = new ArrayList<>();
            channel.eventLoop().execute(() -> {
                for (byte[] packet : packets) {
                    channel.write(new BinaryWebSocketFrame(
                            channel.alloc().buffer(packet.length).writeBytes(packet)));
                }
                channel.flush();
            });
        }
    }
}
