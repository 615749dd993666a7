package org.nexq.internal.lane;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Drives one end of a lane as the front and the worker do, with a semaphore for a socket. */
final class End {
    private static final long PATIENCE_S = 30;

    final Lane lane;
    final Semaphore ownBell;
    private final Semaphore peerBell;

    End(Lane lane, Semaphore ownBell, Semaphore peerBell) {
        this.lane = lane;
        this.ownBell = ownBell;
        this.peerBell = peerBell;
    }

    void write(byte[] message) {
        lane.write(message, 0, message.length);
    }

    void flush() {
        if (lane.flush(System.nanoTime())) {
            peerBell.release();
        }
    }

    /** Takes turns until the step says that it is done. A wake-up that goes missing fails the test. */
    void runUntil(BooleanSupplier step) {
        while (true) {
            boolean done = step.getAsBoolean();
            flush();
            if (done && lane.flushed()) {
                return;
            }
            if (lane.trySleep()) {
                sleep();
                lane.awake();
            }
        }
    }

    private void sleep() {
        try {
            if (!ownBell.tryAcquire(PATIENCE_S, TimeUnit.SECONDS)) {
                throw new AssertionError("Nobody woke this end");
            }
            ownBell.drainPermits();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
