package org.nexq.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.nexq.api.store.Query;
import org.nexq.api.store.Sql;
import org.nexq.api.store.SqlDialect;
import org.nexq.api.store.StoreException;
import org.nexq.internal.store.Database.Lease;

/**
 * A transaction that begins at first use. Queries through {@link #readOnly} share a snapshot, which is given up when
 * writing begins: SQLite cannot safely turn a reader into a writer.
 */
public final class Transaction implements Sql, AutoCloseable {
    private static final String CONNECTION = "BEGIN";

    private final Store store;

    /** Held during a statement. Only {@link #tryRestart} comes from another thread than the handler's. */
    private final ReentrantLock inUse = new ReentrantLock();

    private @Nullable Lease lease;
    private boolean writing;
    private boolean ended;
    private int savepoints;
    private int running;
    private int statementCount;
    private final AtomicInteger writeStatements = new AtomicInteger();
    private boolean changedRows;
    private long leasedAtNs;
    private long heldBeforeNs;
    private @Nullable StoreException failure;

    /** Work on the transaction's connection. */
    interface Work<T> {
        T on(Statements statements) throws SQLException;
    }

    /** Run one of the two. PostgreSQL holds a lock for each savepoint that is left open. */
    public record Savepoint(Runnable keep, Runnable undo) {}

    Transaction(Store store) {
        this.store = store;
    }

    @Override
    public int update(String sql, @Nullable Object... arguments) {
        int rows = run(true, sql, BoundStatement.of(sql, arguments, dialect())::update);
        changedRows |= rows > 0;
        return rows;
    }

    @Override
    public void batch(String sql, Iterable<? extends List<? extends @Nullable Object>> rows) {
        run(true, sql, statements -> BoundStatement.batch(statements.connection(), sql, rows));
    }

    @Override
    public Query query(String sql, @Nullable Object... arguments) {
        return new JdbcQuery(this, true, BoundStatement.of(sql, arguments, dialect()));
    }

    @Override
    public void lock(String name) {
        lock(name, false);
    }

    /** As {@link #lock(String)}, but beside any others that share the name. */
    public void lockShared(String name) {
        lock(name, true);
    }

    private void lock(String name, boolean shared) {
        run(true, "lock " + name, statements -> {
            long waitFromNs = System.nanoTime();
            store.database().lock(statements.connection(), name, shared);
            leasedAtNs += System.nanoTime() - waitFromNs;
            return name;
        });
    }

    @Override
    public Sql readOnly() {
        return new ReadOnly();
    }

    @Override
    public SqlDialect dialect() {
        return store.dialect();
    }

    @Override
    public Connection connection() {
        return run(true, CONNECTION, Statements::connection);
    }

    /**
     * Marks a point that can be gone back to, also after a failed statement. A transaction that has only read
     * stays a reader.
     */
    public Savepoint savepoint() {
        checkUsable();
        if (!writing) {
            return new Savepoint(() -> {}, this::forgetWrites);
        }
        String name = "nexq_" + ++savepoints;
        update("SAVEPOINT " + name);
        Runnable keep = () -> {
            if (failure == null) {
                update("RELEASE SAVEPOINT " + name);
            }
        };
        return new Savepoint(keep, () -> {
            failure = null;
            update("ROLLBACK TO SAVEPOINT " + name);
            keep.run();
        });
    }

    /** Whether a commit may change the store. */
    public boolean hasChanges() {
        Lease held = lease;
        return held != null && writing && (changedRows || run(true, "COMMIT", statements -> held.hasChanges()));
    }

    /** For how long it has held a connection, not counting its waits for one or for a named lock. */
    public long heldNs() {
        return heldBeforeNs + (lease == null ? 0 : System.nanoTime() - leasedAtNs);
    }

    /** Commits and ends. If this throws because the connection broke or the disk failed, the outcome is unknown. */
    public void commit() {
        try {
            checkUsable();
            if (lease != null && writing) {
                lease.commit();
            }
        } catch (SQLException e) {
            throw store.failed("The commit failed", e);
        } finally {
            close();
        }
    }

    /** Ends, rolling back what was not committed. */
    @Override
    public void close() {
        ended = true;
        release();
    }

    public boolean isWriting() {
        return lease != null && writing;
    }

    /** How many statements it has run. */
    public int statements() {
        return statementCount;
    }

    /** How many statements may have changed or locked something. One that begins with SELECT is taken not to have. */
    public int writeStatements() {
        return writeStatements.get();
    }

    /** Rolls back. The next statement begins afresh. */
    public void restart() {
        release();
        writing = false;
        changedRows = false;
        failure = null;
    }

    /** As {@link #restart}, from any thread, unless a statement is running or {@link #writeStatements} has grown. */
    public boolean tryRestart(int knownWrites) {
        if (!inUse.tryLock()) {
            return false;
        }
        try {
            if (writeStatements.get() == knownWrites) {
                restart();
            }
            return writeStatements.get() == knownWrites;
        } finally {
            inUse.unlock();
        }
    }

    <T> T run(boolean write, String sql, Work<T> work) {
        inUse.lock();
        try {
            statementCount++;
            // A connection that has been handed out may be in use at any time.
            if ((write || sql.equals(CONNECTION)) && !sql.stripLeading().regionMatches(true, 0, "SELECT", 0, 6)) {
                writeStatements.incrementAndGet();
            }
            return runStatement(write, sql, work);
        } finally {
            inUse.unlock();
        }
    }

    private <T> T runStatement(boolean write, String sql, Work<T> work) {
        checkUsable();
        Statements statements = begin(write);
        running++;
        try {
            return work.on(statements);
        } catch (SQLException e) {
            // PostgreSQL has already given the transaction up. SQLite is made to match.
            String context = "\"" + sql.strip().replaceAll("\\s+", " ") + "\" failed";
            failure = !writing && StoreErrors.READ_ONLY.equals(e.getSQLState())
                    ? StoreErrors.misuse(context + ": a read-only view can only query.")
                    : store.failed(context, e);
            throw failure;
        } finally {
            running--;
        }
    }

    private Statements begin(boolean write) {
        if (lease == null || (write && !writing)) {
            if (running > 0) {
                // Giving the snapshot up would end the query's rows early, and in silence.
                throw StoreErrors.misuse("A read-only query's mapper cannot write; collect the rows first.");
            }
            release();
            store.admit();
            try {
                lease = write ? store.database().write() : store.database().read();
            } catch (SQLException e) {
                throw store.failed("The store is unavailable", e);
            } catch (InterruptedException e) {
                throw StoreErrors.interrupted(e);
            }
            writing = write;
            leasedAtNs = System.nanoTime();
        }
        return lease.statements();
    }

    private void forgetWrites() {
        if (writing || failure != null) {
            restart();
        }
    }

    private void release() {
        heldBeforeNs = heldNs();
        Lease held = lease;
        lease = null;
        if (held != null) {
            held.release();
        }
    }

    private void checkUsable() {
        if (ended) {
            throw new IllegalStateException("This transaction has ended. An Sql is valid only within its own call.");
        }
        if (failure != null) {
            throw new StoreException(
                    "An earlier statement spoiled the transaction: " + failure.getMessage(),
                    failure.isUnavailable(),
                    failure);
        }
    }

    private final class ReadOnly implements Sql {
        @Override
        public Query query(String sql, @Nullable Object... arguments) {
            return new JdbcQuery(Transaction.this, false, BoundStatement.of(sql, arguments, dialect()));
        }

        @Override
        public Connection connection() {
            return run(false, CONNECTION, Statements::connection);
        }

        @Override
        public int update(String sql, @Nullable Object... arguments) {
            throw refusal();
        }

        @Override
        public void batch(String sql, Iterable<? extends List<? extends @Nullable Object>> rows) {
            throw refusal();
        }

        @Override
        public void lock(String name) {
            throw refusal();
        }

        @Override
        public Sql readOnly() {
            return this;
        }

        @Override
        public SqlDialect dialect() {
            return store.dialect();
        }

        private IllegalStateException refusal() {
            return new IllegalStateException("A read-only view can only query.");
        }
    }
}
