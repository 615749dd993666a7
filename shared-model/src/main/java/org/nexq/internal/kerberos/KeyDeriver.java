package org.nexq.internal.kerberos;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Derives iterated keys on one thread, {@linkplain Md5Batch side by side} while many are wanted. The work goes in short
 * stages, so a newcomer joins the others at once.
 */
public final class KeyDeriver {
    /** The most keys that are derived together. */
    public static final int MAX_BATCH = 32;

    /** Fewer are quicker one by one. */
    private static final int MIN_BATCH = 8;

    private static final int STAGES = 64;
    private static final int ROUNDS_PER_STAGE = 1000;

    private static final class Derivation {
        final byte[] key;
        final CompletableFuture<byte[]> done = new CompletableFuture<>();
        int stagesLeft = STAGES;

        Derivation(byte[] key) {
            this.key = key;
        }
    }

    private final BlockingQueue<Derivation> arriving = new LinkedBlockingQueue<>();
    private final Executor thread;

    /** The executor must run one task at a time. */
    public KeyDeriver(Executor thread) {
        this.thread = thread;
    }

    public CompletableFuture<byte[]> derive(long pid, String password) {
        Derivation derivation = new Derivation(Keys.iterated(password, Keys.roundsOf(pid) - STAGES * ROUNDS_PER_STAGE));
        arriving.add(derivation);
        thread.execute(this::deriveAll);
        return derivation.done;
    }

    private void deriveAll() {
        List<Derivation> active = new ArrayList<>();
        arriving.drainTo(active, MAX_BATCH);
        while (!active.isEmpty()) {
            List<byte[]> keys =
                    active.stream().map(derivation -> derivation.key).toList();
            if (keys.size() >= MIN_BATCH) {
                Md5Batch.iterate(keys, ROUNDS_PER_STAGE);
            } else {
                keys.forEach(key -> Keys.iterate(key, ROUNDS_PER_STAGE));
            }
            active.removeIf(derivation -> --derivation.stagesLeft == 0 && derivation.done.complete(derivation.key));
            arriving.drainTo(active, MAX_BATCH - active.size());
        }
    }
}
