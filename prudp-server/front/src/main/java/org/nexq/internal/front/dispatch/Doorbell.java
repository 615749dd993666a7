package org.nexq.internal.front.dispatch;

/** The socket to a worker. */
public interface Doorbell {
    void ring();

    void close();
}
