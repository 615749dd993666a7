package org.nexq.internal.front.transport.net;

import io.netty.channel.Channel;
import java.util.HashMap;
import java.util.Map;
import org.nexq.internal.limit.SharedLimit;
import org.nexq.internal.prudp.Address;
import org.nexq.internal.prudp.BufferUse;

/**
 * Holds what all TCP sockets buffer to one limit: unfinished frames and request bodies, and what peers have yet to
 * read. Past it, the largest sockets of the address that holds the most are closed.
 */
final class SocketBuffers {
    private final long maxBytes;
    private final Map<Share, Long> bytesByShare = new HashMap<>();
    private final SharedLimit shared;
    private long bytes;

    SocketBuffers(long maxBytes, SharedLimit shared) {
        this.shared = shared;
        this.maxBytes = maxBytes;
    }

    /** {@code onEvicted} runs on the socket's thread, and must close the socket. */
    Share newShare(Channel socket, Runnable onEvicted) {
        return new Share(socket, onEvicted);
    }

    synchronized long bytes() {
        return bytes;
    }

    private synchronized void update(Share share, long held) {
        forget(share);
        if (held > 0 && !share.evicted) {
            bytesByShare.put(share, held);
            bytes += held;
            shared.add(held);
        }
        long limit = shared.of(maxBytes);
        if (bytes > limit) {
            BufferUse.evictLargest(
                    bytesByShare.entrySet().stream()
                            .map(each -> each.getKey().asUse(each.getValue()))
                            .toList(),
                    limit);
        }
    }

    private void forget(Share share) {
        Long held = bytesByShare.remove(share);
        if (held != null) {
            bytes -= held;
            shared.add(-held);
        }
    }

    /** One buffer of one socket. */
    final class Share {
        private final Channel socket;
        private final Runnable onEvicted;
        /** Belongs to the socket's thread. */
        private long reported;
        /** Guarded by the lock of all buffers. */
        private boolean evicted;

        private Share(Channel socket, Runnable onEvicted) {
            this.socket = socket;
            this.onEvicted = onEvicted;
        }

        /** Says, on the socket's thread, what the buffer holds now. The last call must say 0. */
        void hold(long bytes) {
            if (bytes != reported) {
                reported = bytes;
                update(this, bytes);
            }
        }

        private BufferUse asUse(long bytes) {
            return new BufferUse(BufferUse.Holder.of(Address.of(SocketLimiter.playerOf(socket))), bytes, this::evict);
        }

        private void evict() {
            evicted = true;
            forget(this);
            socket.eventLoop().execute(onEvicted);
        }
    }
}
