package org.nexq.internal.lane;

/** Receives the messages of a queue, in order. */
@FunctionalInterface
public interface MessageHandler {
    /**
     * Takes one message, whose bytes are valid during this call only.
     *
     * @param timestampNs the writer's {@link System#nanoTime()}, which the processes of a machine share
     */
    void onMessage(long timestampNs, byte[] bytes, int offset, int length);
}
