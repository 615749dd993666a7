package org.nexq.internal.store;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nexq.api.store.Migration;
import org.nexq.api.store.SqlDialect;
import org.nexq.api.store.StoreException;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.process.StateDirectory;

/** A worker's store. It loads no driver and opens nothing until a plugin uses it. Safe for any thread. */
public final class Store implements AutoCloseable {
    private static final String SQLITE = "jdbc:sqlite:";
    private static final String POSTGRESQL = "jdbc:postgresql:";

    /** The server's store, if this is one game's part of it. The owner's claim and the watch are the server's. */
    final @Nullable Store server;

    final String game;
    private final List<Store> games = new CopyOnWriteArrayList<>();
    final String url;
    final int connections;
    private final Set<String> sharedNames = ConcurrentHashMap.newKeySet();
    final Duration timeout;
    private final JobTable jobs = new JobTable(this);
    private volatile @Nullable Database database;
    private volatile @Nullable StoreWatch watch;
    private volatile @Nullable String heldBack;
    private boolean closed;

    /**
     * @param url {@code store.url}, or null for SQLite in {@code defaultFile}
     * @param timeout the time limit of a statement, and of a wait for a connection
     */
    public Store(@Nullable String url, Path defaultFile, int connections, Duration timeout) {
        this.url = url != null ? url : SQLITE + defaultFile.toAbsolutePath().toUri();
        this.connections = connections;
        server = null;
        game = "";
        this.timeout = timeout;
        if (!this.url.startsWith(SQLITE) && !this.url.startsWith(POSTGRESQL)) {
            throw StoreErrors.misuse("store.url must start with " + POSTGRESQL + " or " + SQLITE);
        }
    }

    private Store(Store server, String game) {
        this.server = server;
        this.game = game;
        connections = server.connections;
        timeout = server.timeout;
        url = new GameDatabase(server, game).url();
    }

    public static Store of(Config config, StateDirectory directory) {
        return new Store(
                config.store().url(),
                directory.database(),
                config.store().connections(),
                config.workers().callTimeout());
    }

    /** Returns one game's tables: a SQLite file beside this one, or a PostgreSQL schema. It closes with this store. */
    public Store of(String gameName) {
        if (gameName.isEmpty()) {
            return this;
        }
        Store own = new Store(this, gameName);
        games.add(own);
        return own;
    }

    /** Whether something failed because the store was unavailable, so that it may succeed later. */
    public static boolean isOutage(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof StoreException store) {
                return store.isUnavailable();
            }
        }
        return false;
    }

    /**
     * Sets the owner for whom the first use claims the database. From that use on, the database is watched.
     *
     * @param onChange called from any thread when {@link #outage} has changed
     */
    public void watch(Owner owner, Runnable onChange) {
        watch = new StoreWatch(this::database, owner, onChange);
    }

    /** Why calls that need the store fail, or null if it is healthy, unused or not watched. */
    public @Nullable String outage() {
        StoreWatch watching = currentWatch();
        String outage = watching == null ? null : watching.outage();
        return outage != null ? outage : heldBack;
    }

    /** False from when the watch has lost the database until it has claimed it again. */
    public boolean isReachable() {
        StoreWatch watching = currentWatch();
        return watching == null || watching.cutOff() == null;
    }

    /** Refuses transactions, though not migrations, until this is called with null. */
    public void holdBack(@Nullable String reason) {
        heldBack = reason;
    }

    public boolean isHeldBack() {
        return heldBack != null;
    }

    public SqlDialect dialect() {
        return url.startsWith(SQLITE) ? SqlDialect.SQLITE : SqlDialect.POSTGRESQL;
    }

    /** Returns a transaction that costs nothing until it is used. */
    public Transaction transaction() {
        return new Transaction(this);
    }

    /** Lets a stock plugin and a user's plugin of this name each have a history of their own. */
    public void allowSecondHistory(String plugin) {
        sharedNames.add(plugin);
    }

    /** Runs those of a plugin's steps that this database has not seen. */
    public void migrate(String plugin, List<Migration> steps) {
        if (!steps.isEmpty()) {
            withServerClassLoader(() -> {
                Migrator migrator = migrator(plugin, steps);
                requireClaim();
                migrator.migrate(database());
                return plugin;
            });
        }
    }

    /**
     * Compares the steps of each plugin with the database's history, and names those that have yet to run. It neither
     * claims nor changes the database.
     */
    public List<String> pendingMigrations(Map<String, List<Migration>> steps) {
        return readHistory(steps, Migrator::pending);
    }

    /** Names those of these plugins' steps that any worker has run since a time of {@link System#nanoTime}. */
    public List<String> recentMigrations(Map<String, List<Migration>> steps, long sinceNs) {
        return readHistory(steps, (migrator, connection) -> migrator.ranSince(connection, sinceNs));
    }

    private Migrator migrator(String plugin, List<Migration> steps) {
        return new Migrator(plugin, steps, dialect(), sharedNames.contains(plugin));
    }

    private List<String> readHistory(
            Map<String, List<Migration>> steps, BiFunction<Migrator, Connection, List<String>> read) {
        List<Migrator> migrators = steps.entrySet().stream()
                .map(plugin -> migrator(plugin.getKey(), plugin.getValue()))
                .toList();
        return withServerClassLoader(() -> {
            try (Connection connection = inspect()) {
                return migrators.stream()
                        .flatMap(migrator -> read.apply(migrator, connection).stream())
                        .toList();
            } catch (SQLException e) {
                if (!StoreErrors.isMissingFile(e)) {
                    throw StoreErrors.of("The store cannot be reached", e);
                }
                boolean isNew = Files.notExists(SqliteFiles.named(url).database());
                throw new StoreException(
                        "The store's file " + (isNew ? "does not exist yet." : "cannot be opened."), true, e);
            }
        });
    }

    /** Claims this period's run of a job: see {@link JobTable#claim}. */
    public boolean claim(String job, Duration period) {
        return jobs.claim(job, period);
    }

    /** Throws unless a transaction may begin. */
    void admit() {
        refuseFor(heldBack);
        requireClaim();
    }

    /** Tells the watch of a transaction's failure, and returns the exception to throw. */
    StoreException failed(String context, SQLException e) {
        StoreWatch watching = currentWatch();
        if (watching != null) {
            watching.callFailed(game, e);
        }
        if (StoreErrors.READ_ONLY.equals(e.getSQLState())) {
            database().dropConnections();
        }
        return StoreErrors.of(context, e);
    }

    private void requireClaim() {
        StoreWatch watching = currentWatch();
        if (watching != null) {
            watching.start();
            refuseFor(watching.cutOff());
        }
    }

    private static void refuseFor(@Nullable String reason) {
        if (reason != null) {
            throw new StoreException("The store is unavailable: " + reason, true, null);
        }
    }

    Database database() {
        Database open = database;
        return open != null ? open : withServerClassLoader(this::open);
    }

    /**
     * The store's libraries load their parts through the context class loader. On a handler's thread that is the
     * plugin's, which lacks them.
     */
    static <T> T withServerClassLoader(Supplier<T> work) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(Store.class.getClassLoader());
        try {
            return work.get();
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    private @Nullable StoreWatch currentWatch() {
        return server == null ? watch : server.watch;
    }

    /** Opens a connection without time limits. It makes no database, and on SQLite it only reads. */
    Connection inspect() throws SQLException {
        if (dialect() == SqlDialect.SQLITE) {
            return Sqlite.inspect(url);
        }
        return server == null || game.equals(GameConfig.DEFAULT)
                ? database().connect()
                : new GameDatabase(server, game).connectToSchema();
    }

    boolean hasGame(String name) {
        return games.stream().anyMatch(other -> other.game.equals(name));
    }

    /** Whether the store has a table. It makes no SQLite file. */
    public boolean hasTable(String name) {
        if (dialect() == SqlDialect.SQLITE
                && database == null
                && !Files.exists(SqliteFiles.named(url).database())) {
            return false;
        }
        try (Transaction transaction = transaction()) {
            return transaction
                    .readOnly()
                    .query(
                            dialect() == SqlDialect.SQLITE
                                    ? "SELECT 1 FROM sqlite_schema WHERE name = ?"
                                    : "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = ?",
                            name)
                    .exists();
        }
    }

    private synchronized Database open() {
        if (closed) {
            throw new StoreException("The store is closed.", true, null);
        }
        Database open = database;
        if (open == null) {
            try {
                if (server != null) {
                    open = new GameDatabase(server, game).open();
                } else {
                    open = dialect() == SqlDialect.SQLITE
                            ? Sqlite.open(url, connections, timeout)
                            : Postgres.open(url, connections, timeout);
                }
            } catch (SQLException e) {
                throw StoreErrors.of("Cannot open the store", e);
            } catch (InterruptedException e) {
                throw StoreErrors.interrupted(e);
            }
            database = open;
        }
        return open;
    }

    @Override
    public void close() {
        StoreWatch watching = watch;
        if (watching != null) {
            watching.close();
        }
        games.forEach(Store::closeDatabase);
        closeDatabase();
    }

    private synchronized void closeDatabase() {
        closed = true;
        Database open = database;
        database = null;
        if (open != null && (server == null || open != server.database)) {
            open.close();
        }
    }
}
