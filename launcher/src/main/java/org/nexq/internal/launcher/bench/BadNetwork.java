package org.nexq.internal.launcher.bench;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** Loses and delays packets, each way alike. The delay is fixed, so one queue keeps them in order. */
final class BadNetwork {
    private record Held(long dueNs, byte[] bytes, Consumer<byte[]> destination) {}

    private final double loss;
    private final long delayNs;
    private final SplittableRandom random = new SplittableRandom(1);
    private final ArrayDeque<Held> held = new ArrayDeque<>();
    private long lost;

    BadNetwork(double loss, long delayNs) {
        this.loss = loss;
        this.delayNs = delayNs;
    }

    void carry(byte[] bytes, int offset, int length, Consumer<byte[]> destination) {
        if (random.nextDouble() < loss) {
            lost++;
        } else {
            byte[] copy = Arrays.copyOfRange(bytes, offset, offset + length);
            held.add(new Held(System.nanoTime() + delayNs, copy, destination));
        }
    }

    void deliverDue(long nowNs) {
        while (nextDeadlineNs() <= nowNs) {
            Held packet = held.remove();
            packet.destination().accept(packet.bytes());
        }
    }

    long nextDeadlineNs() {
        return held.isEmpty() ? Long.MAX_VALUE : held.element().dueNs();
    }

    long lost() {
        return lost;
    }
}
