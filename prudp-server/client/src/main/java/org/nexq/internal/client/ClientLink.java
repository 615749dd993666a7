package org.nexq.internal.client;

import java.net.InetSocketAddress;
import org.nexq.internal.prudp.Link;

/** One client's socket. It belongs to an event loop, and takes packets as soon as it has been made. */
public interface ClientLink extends Link {
    /** Hears from a socket, on its loop. */
    interface Receiver {
        /** The bytes start at index 0, and are valid during the call only. */
        void onBytes(byte[] bytes, int length);

        /** The socket has ended or could not be opened, for a reason that reads like "connection refused". */
        void onFailure(String reason);
    }

    InetSocketAddress localAddress();

    void close();
}
