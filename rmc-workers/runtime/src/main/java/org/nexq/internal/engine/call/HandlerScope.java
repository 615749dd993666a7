package org.nexq.internal.engine.call;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Task;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.log.Logging;
import org.nexq.internal.store.Store;
import org.nexq.internal.store.Transaction;

/**
 * The transaction and the outbox of the handler that a thread is running. It is found through the thread, so that hooks
 * and helpers join it without being handed anything. One scope serves a thread's handlers in turn.
 */
public final class HandlerScope {
    /** What a handler may wait for. */
    public enum Mode {
        BLOCKING,
        /** The lane thread cannot wait for an answer that only it could read. */
        NON_BLOCKING,
        /** There is a store, but no front yet. */
        STARTING
    }

    /** The slot of work that belongs to no call. */
    public static final int NO_SLOT = -1;

    private static final int MAX_OUTBOX_BYTES = 32 << 20;
    private static final int BYTES_PER_EFFECT = 64;
    private static final ThreadLocal<@Nullable HandlerScope> CURRENT = new ThreadLocal<>();

    /** The running method, if it may start over. */
    @Nullable
    RestartableRun restartable;

    private final String game;
    private final Store store;
    private Mode mode = Mode.BLOCKING;
    private long pid;
    private String handler = "";
    private List<Effect> effects = new ArrayList<>();
    private Map<Long, List<Effect.Write>> writes = new HashMap<>();
    private long outboxBytes;
    private long endedStoreNs;
    private int slot = NO_SLOT;
    private int openParts;
    private volatile @Nullable Transaction transaction;

    public HandlerScope(WorkerEnvironment environment) {
        game = environment.gameConfig().name();
        store = environment.store();
    }

    static @Nullable HandlerScope current() {
        return CURRENT.get();
    }

    /** The player whose handler this thread is running, or 0. */
    public static long currentPid() {
        HandlerScope scope = current();
        return scope == null ? 0 : scope.pid;
    }

    public static Logging.@Nullable Context logContext() {
        HandlerScope scope = current();
        return scope == null || (scope.handler.isEmpty() && scope.game.isEmpty())
                ? null
                : new Logging.Context(scope.game, scope.pid, scope.handler);
    }

    public void open(Mode mode, long pid, String handler) {
        open(mode, pid, handler, NO_SLOT);
    }

    void open(Mode mode, long pid, String handler, int slot) {
        this.slot = slot;
        endedStoreNs = 0;
        this.mode = mode;
        this.pid = pid;
        this.handler = handler;
        CURRENT.set(this);
    }

    Transaction sql() {
        requireMayBlock("use the store");
        if (transaction == null) {
            transaction = store.transaction();
        }
        return transaction;
    }

    boolean mayBlock() {
        return mode != Mode.NON_BLOCKING;
    }

    boolean mayAsk() {
        return mode == Mode.BLOCKING;
    }

    void requireMayAsk() {
        requireMayBlock("read the directory or use a rate limit");
        if (mode == Mode.STARTING) {
            throw new IllegalStateException("The directory cannot be read in onStart.");
        }
    }

    /** Adds an effect to the outbox. {@code bytes} is its approximate size. */
    void add(Effect effect, int bytes) {
        outboxBytes += bytes + BYTES_PER_EFFECT;
        if (outboxBytes > MAX_OUTBOX_BYTES) {
            throw new OverflowException("Its pushes and directory writes come to more than 32 MiB; use a topic.");
        }
        effects.add(effect);
        if (effect instanceof Effect.Write write) {
            writes.computeIfAbsent(write.connection(), id -> new ArrayList<>()).add(write);
        }
    }

    List<Effect> effects() {
        return effects;
    }

    /** The outbox's writes to one connection, in order, found without going through the others. */
    List<Effect.Write> writesTo(long connection) {
        return writes.getOrDefault(connection, List.of());
    }

    /** Runs a part of the handler, and undoes that part alone if it throws. */
    void attempt(Task part) throws Exception {
        int effectsBefore = effects.size();
        long bytesBefore = outboxBytes;
        Transaction.Savepoint savepoint =
                transaction == null ? new Transaction.Savepoint(() -> {}, this::rollBack) : transaction.savepoint();
        openParts++;
        try {
            part.run();
        } catch (Exception | Error e) {
            dropEffectsAfter(effectsBefore);
            outboxBytes = bytesBefore;
            try {
                savepoint.undo().run();
            } catch (RuntimeException spoiled) {
                // The transaction will refuse to commit.
                e.addSuppressed(spoiled);
            }
            throw e;
        } finally {
            openParts--;
        }
        // The part has returned normally, so a pending interrupt must not fail the release of its savepoint.
        boolean interrupted = Thread.interrupted();
        savepoint.keep().run();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Whether the handler is within {@link #attempt}. */
    boolean isInPart() {
        return openParts > 0;
    }

    /** How many of the transaction's statements may have changed or locked something. */
    int writeStatements() {
        Transaction open = transaction;
        return open == null ? 0 : open.writeStatements();
    }

    /** Whether a rollback would undo nothing but this many statements. */
    boolean holdsOnly(int statements) {
        Transaction open = transaction;
        return open == null || !open.isWriting() || (statements > 0 && open.statements() == statements);
    }

    /**
     * From any thread: rolls back, unless a statement is running or the count of {@link #writeStatements} has grown.
     */
    boolean tryRollBack(int writeStatements) {
        Transaction open = transaction;
        return open == null || open.tryRestart(writeStatements);
    }

    /** Undoes all SQL, and all but the first {@code effectCount} effects. */
    void undoAfter(int effectCount) {
        dropEffectsAfter(effectCount);
        Transaction open = transaction;
        if (open != null) {
            open.restart();
        }
    }

    private void dropEffectsAfter(int count) {
        while (effects.size() > count) {
            if (effects.remove(effects.size() - 1) instanceof Effect.Write write) {
                List<Effect.Write> others = writesTo(write.connection());
                others.remove(others.size() - 1);
            }
        }
    }

    /** Null unless the handler has asked for it. */
    @Nullable
    Transaction transaction() {
        return transaction;
    }

    /** For how long the handler has held the store. It is above 0 once it has asked for a transaction. */
    long storeNs() {
        return endedStoreNs + (transaction == null ? 0 : Math.max(1, transaction.heldNs()));
    }

    /** The lane's slot that the running call has, or {@link #NO_SLOT}. */
    int slot() {
        return slot;
    }

    /** Becomes the thread's {@link #current} scope again. */
    void enterThread() {
        CURRENT.set(this);
    }

    /** Stops being the thread's {@link #current} scope. */
    void leaveThread() {
        CURRENT.set(null);
    }

    /** Rolls back what was not committed, and empties the outbox. */
    public void close() {
        leaveThread();
        if (outboxBytes > 0 || !writes.isEmpty()) {
            writes = new HashMap<>();
            effects = new ArrayList<>();
            outboxBytes = 0;
        }
        rollBack();
    }

    private void rollBack() {
        endedStoreNs = storeNs();
        Transaction open = transaction;
        transaction = null;
        if (open != null) {
            open.close();
        }
    }

    private void requireMayBlock(String what) {
        if (!mayBlock()) {
            throw new IllegalStateException(handler + " is marked non-blocking, so it cannot " + what + ".");
        }
    }
}
