package org.nexq.internal.store;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Session;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteOpenMode;

/**
 * SQLite in WAL mode: a pool of readers that never wait, and one writer that takes turns with other processes. A commit
 * passes the turn on, and then waits for {@link LogSync} to put it on the disk.
 */
final class Sqlite implements Database {
    private static final Duration MIGRATION_WAIT = Duration.ofHours(1);
    private static final long UNKNOWN = -1;
    private static final int KEPT_STATEMENTS = 256;
    private static final int STEPS_PER_INTERRUPT_CHECK = 100_000;

    private final DataSource source;
    private final SqliteFiles files;
    private final WriterTurn turn;
    private final ConnectionPool readers;

    /** The checkpointer's connection. While it is open, SQLite keeps the log's file. */
    private final Connection lasting;

    private final Checkpointer checkpointer;
    private final LogSync log;
    private final Duration timeout;
    private @Nullable Statements writer;
    private long othersCommitsSeen = UNKNOWN;
    private boolean writing;
    private boolean closed;

    private Sqlite(String url, Connection lasting, int connections, Duration timeout)
            throws SQLException, IOException, InterruptedException {
        this.lasting = lasting;
        this.timeout = timeout;
        source = new Source(url, false);
        files = SqliteFiles.of(lasting);
        files.makePrivate();
        turn = WriterTurn.on(files.turn());
        // Two processes that switch a new file to WAL at once would fail rather than wait.
        exclusively(lasting, "open", () -> {
            Statements.execute(lasting, "PRAGMA journal_mode = WAL");
            // The first read makes the log.
            return Statements.queryBoolean(lasting, "SELECT count(*) FROM sqlite_schema");
        });
        log = new LogSync(files.log());
        readers = new ConnectionPool(new Source(url, true), connections, timeout);
        checkpointer = new Checkpointer(lasting);
    }

    static Database open(String url, int connections, Duration timeout) throws SQLException, InterruptedException {
        SqliteLibrary.load();
        Connection lasting = new Source(url, false).getConnection();
        try {
            return new Sqlite(url, lasting, connections, timeout);
        } catch (IOException e) {
            lasting.close();
            throw StoreErrors.diskFault("cannot open its files", e);
        } catch (SQLException | InterruptedException | RuntimeException e) {
            lasting.close();
            throw e;
        }
    }

    /** Opens a connection that only reads, and makes no database if there is none. */
    static Connection inspect(String url) throws SQLException {
        SqliteLibrary.load();
        Source source = new Source(url, true);
        source.getConfig().resetOpenMode(SQLiteOpenMode.CREATE);
        return source.getConnection();
    }

    @Override
    public Lease write() throws SQLException, InterruptedException {
        turn.take(timeout);
        try {
            Statements statements = borrowWriter();
            log.repair(statements.connection());
            statements.with("BEGIN IMMEDIATE", PreparedStatement::execute);
            return new Writing(statements);
        } catch (SQLException | RuntimeException e) {
            returnWriter(false);
            throw e;
        }
    }

    private synchronized Statements borrowWriter() throws SQLException {
        if (writer == null) {
            writer = new Statements(source.getConnection(), KEPT_STATEMENTS);
            othersCommitsSeen = UNKNOWN;
        }
        writing = true;
        return writer;
    }

    private synchronized void returnWriter(boolean sound) {
        writing = false;
        if (closed || !sound) {
            closeWriter();
        }
        turn.release();
    }

    private void closeWriter() {
        try {
            if (writer != null) {
                writer.connection().close();
            }
        } catch (SQLException ignored) {
            // Nothing that was committed depends on it.
        } finally {
            writer = null;
        }
    }

    @Override
    public Lease read() throws SQLException, InterruptedException {
        return readers.begin(null);
    }

    @Override
    public void lock(Connection connection, String name, boolean shared) {
        // The one writer holds every name.
    }

    /** Its commits are synced by SQLite itself. {@link ForeignKeyCheck} makes up for the foreign keys. */
    @Override
    public Connection connect() throws SQLException {
        Connection connection = source.getConnection();
        Statements.execute(connection, "PRAGMA synchronous = FULL");
        Statements.execute(connection, "PRAGMA foreign_keys = OFF");
        return connection;
    }

    @Override
    public Session session() throws SQLException {
        return new SqliteSession(source.getConnection(), files.owner());
    }

    @Override
    public <T> T exclusively(Connection connection, String name, Exclusive<T> work)
            throws SQLException, InterruptedException {
        turn.take(MIGRATION_WAIT);
        try {
            return work.run();
        } finally {
            turn.release();
        }
    }

    @Override
    public void dropConnections() {
        readers.dropConnections();
    }

    @Override
    public String name() {
        return "the SQLite file " + files.database();
    }

    @Override
    public synchronized void close() {
        closed = true;
        try (log;
                lasting) {
            checkpointer.close();
            readers.close();
            if (!writing) {
                closeWriter();
            }
        } catch (SQLException | IOException ignored) {
            // Nothing that was confirmed depends on it.
        }
    }

    private static long pragma(Statements statements, String sql) throws SQLException {
        return statements.with(sql, statement -> {
            try (ResultSet row = statement.executeQuery()) {
                return row.next() ? row.getLong(1) : 0;
            }
        });
    }

    /** BEGIN and COMMIT are spelled out, since the driver's own commit would begin the next transaction at once. */
    private final class Writing implements Lease {
        private final Statements statements;
        private final long changesBefore;
        private boolean committed;

        Writing(Statements statements) throws SQLException {
            this.statements = statements;
            changesBefore = changes();
        }

        @Override
        public boolean hasChanges() throws SQLException {
            return changes() != changesBefore;
        }

        /** Counts the rows that this connection has changed, and the changes to the schema. */
        private long changes() throws SQLException {
            long rows = statements
                    .connection()
                    .unwrap(SQLiteConnection.class)
                    .getDatabase()
                    .total_changes();
            return rows + pragma(statements, "PRAGMA schema_version");
        }

        @Override
        public Statements statements() {
            return statements;
        }

        @Override
        public void commit() throws SQLException {
            boolean changed = hasChanges();
            long othersCommits = pragma(statements, "PRAGMA data_version");
            statements.with("COMMIT", PreparedStatement::execute);
            committed = true;
            // A transaction may have changed nothing because another process had just made its change, not yet synced.
            if (changed || othersCommits != othersCommitsSeen) {
                log.committed();
                checkpointer.committed();
            }
            othersCommitsSeen = othersCommits;
            returnWriter(true);
            log.await();
        }

        @Override
        public void release() {
            if (committed) {
                return;
            }
            boolean sound = true;
            try {
                Statements.execute(statements.connection(), "ROLLBACK");
            } catch (SQLException e) {
                sound = false;
            } finally {
                returnWriter(sound);
            }
        }
    }

    /** Connections whose statements end when their thread is interrupted, as it is at a call's deadline. */
    private static final class Source extends SQLiteDataSource {
        private final boolean readOnly;

        Source(String url, boolean readOnly) {
            super(config(url));
            this.readOnly = readOnly;
            setUrl(url);
        }

        private static SQLiteConfig config(String url) {
            SQLiteConfig config = new SQLiteConfig();
            if (!url.contains("synchronous=")) {
                config.setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
            }
            config.enforceForeignKeys(true);
            config.setGetGeneratedKeys(false);
            // This wait only matters with a writer that ignores WriterTurn, such as an operator's sqlite3.
            config.setBusyTimeout(5000);
            // Another process's commit empties this one's page cache. Mapped pages need no reading again.
            config.setPragma(SQLiteConfig.Pragma.MMAP_SIZE, Long.toString(1L << 30));
            config.setJournalSizeLimit(2 * Checkpointer.LOG_PAGES * 4096);
            return config;
        }

        @Override
        public SQLiteConnection getConnection(@Nullable String user, @Nullable String password) throws SQLException {
            SQLiteConnection connection = super.getConnection(user, password);
            Statements.execute(
                    connection,
                    readOnly ? "PRAGMA query_only = ON" : "PRAGMA wal_autocheckpoint = " + Checkpointer.LOG_PAGES);
            ProgressHandler.setHandler(connection, STEPS_PER_INTERRUPT_CHECK, new ProgressHandler() {
                @Override
                protected int progress() {
                    return Thread.currentThread().isInterrupted() ? 1 : 0;
                }
            });
            return connection;
        }
    }
}
