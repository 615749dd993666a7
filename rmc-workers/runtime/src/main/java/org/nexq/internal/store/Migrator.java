package org.nexq.internal.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.ResourceProvider;
import org.flywaydb.core.api.callback.Callback;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.flywaydb.core.api.output.ValidateOutput;
import org.flywaydb.core.api.resource.LoadableResource;
import org.flywaydb.core.internal.resolver.ChecksumCalculator;
import org.flywaydb.core.internal.resource.StringResource;
import org.flywaydb.database.postgresql.PostgreSQLConfigurationExtension;
import org.jspecify.annotations.Nullable;
import org.nexq.api.store.Migration;
import org.nexq.api.store.SqlDialect;
import org.nexq.api.store.StoreException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one plugin's migrations with Flyway, which keeps their history in a table for that plugin. */
final class Migrator implements ResourceProvider {
    private static final Logger LOG = LoggerFactory.getLogger(Migrator.class);

    /**
     * Flyway would run some statements, such as CREATE INDEX CONCURRENTLY, outside a transaction, and a failure would
     * leave the step half done. With this setting for each script, the database refuses them.
     */
    private static final String SCRIPT_SETTINGS = "executeInTransaction=true";

    static final String HISTORY = "nexq_history_";

    private final String plugin;
    private final SqlDialect dialect;
    private final boolean sharesName;
    private final List<LoadableResource> scripts;

    Migrator(String plugin, List<Migration> steps, SqlDialect dialect, boolean sharesName) {
        Set<Integer> versions = new HashSet<>();
        for (Migration step : steps) {
            if (!versions.add(step.version())) {
                throw StoreErrors.misuse(
                        "Plugin " + plugin + " has two migrations with version " + step.version() + ".");
            }
        }
        this.plugin = plugin;
        this.dialect = dialect;
        this.sharesName = sharesName;
        this.scripts = steps.stream()
                .<LoadableResource>map(step -> new Script("V" + step.version() + ".sql", step.script(dialect)))
                .toList();
    }

    void migrate(Database database) {
        try (Connection connection = database.connect()) {
            Flyway flyway = flyway(connection);
            // Most starts have nothing to do, and must not hold up the workers that are serving.
            if (flyway.info().pending().length == 0) {
                validate(flyway);
                return;
            }
            int count = database.exclusively(connection, "migrations", () -> {
                validate(flyway);
                return flyway.migrate().migrationsExecuted;
            });
            if (count > 0) {
                LOG.info("Ran {} of the migrations of plugin {}", count, plugin);
            }
        } catch (FlywayException e) {
            throw explain(e);
        } catch (SQLException e) {
            throw StoreErrors.of("Cannot migrate the tables of plugin " + plugin, e);
        } catch (InterruptedException e) {
            throw StoreErrors.interrupted(e);
        }
    }

    /** Compares the steps with the history, and names those that have yet to run. It writes nothing. */
    List<String> pending(Connection connection) {
        try {
            Flyway flyway = flyway(connection);
            validate(flyway);
            return Arrays.stream(flyway.info().pending())
                    .map(step -> nameOf(step.getVersion().toString()))
                    .toList();
        } catch (FlywayException e) {
            throw explain(e);
        }
    }

    /** Names the steps that any process has run since a time of {@link System#nanoTime}, by the database's clock. */
    List<String> ranSince(Connection connection, long sinceNs) {
        String since = dialect == SqlDialect.SQLITE
                ? "strftime('%Y-%m-%d %H:%M:%f', 'now', (? / -1000.0) || ' seconds')"
                : "localtimestamp - ? * interval '1 millisecond'";
        List<String> ran = new ArrayList<>();
        String table = flyway(connection).getConfiguration().getTable();
        try (PreparedStatement statement = connection.prepareStatement("SELECT version FROM " + table
                + " WHERE type = 'SQL' AND success AND installed_on >= " + since + " ORDER BY installed_rank")) {
            // The database subtracts this from its own time, so it is taken as late as can be.
            statement.setLong(1, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - sinceNs));
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    ran.add(nameOf(rows.getString(1)));
                }
            }
        } catch (SQLException e) {
            // A plugin that has never migrated has no history.
            LOG.debug("Cannot read the history of plugin {}: {}", plugin, e.getMessage());
        }
        return ran;
    }

    /** Runs the steps inside the connection's transaction, and leaves the commit to the caller. */
    void migrateWithin(Connection connection) {
        try {
            flyway(OneConnection.withoutCommits(connection)).migrate();
        } catch (FlywayException e) {
            throw explain(e);
        }
    }

    static String historyName(String plugin) {
        return plugin.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
    }

    /** As the history records it. */
    static int checksum(String script) {
        return ChecksumCalculator.calculate(new Script("", script));
    }

    private String nameOf(String version) {
        return "migration " + version + " of plugin " + plugin;
    }

    /** Of two plugins with one name, the first to migrate has the usual table, and the other gets a second. */
    private Flyway flyway(Connection connection) {
        String table = HISTORY + historyName(plugin);
        Flyway usual = flyway(connection, table);
        return sharesName && beganWithAnotherStep(usual) ? flyway(connection, table + "__2") : usual;
    }

    private static boolean beganWithAnotherStep(Flyway flyway) {
        return Arrays.stream(flyway.info().applied())
                .filter(step -> !step.getType().isBaseline())
                .findFirst()
                .filter(first -> !first.getState().isResolved() || !first.isChecksumMatching())
                .isPresent();
    }

    private Flyway flyway(Connection connection, String table) {
        FluentConfiguration settings = Flyway.configure(Migrator.class.getClassLoader())
                .dataSource(OneConnection.asSource(connection))
                .resourceProvider(this)
                .javaMigrationClassProvider(List::of)
                .callbacks(dialect == SqlDialect.SQLITE ? new Callback[] {new ForeignKeyCheck()} : new Callback[0])
                .table(table)
                // Other plugins' tables are there already. A worker of the previous generation finds future steps.
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .ignoreMigrationPatterns("*:future", "*:pending")
                .placeholderReplacement(false);
        // Flyway's transactional lock would need a second connection.
        settings.getConfigurationExtension(PostgreSQLConfigurationExtension.class)
                .setTransactionalLock(false);
        return settings.load();
    }

    private void validate(Flyway flyway) {
        List<ValidateOutput> invalid = flyway.validateWithResult().invalidMigrations;
        if (!invalid.isEmpty()) {
            throw StoreErrors.misuse("Migration " + invalid.get(0).version + " of plugin " + plugin
                    + " does not match what has run on this database. Restore it, and make the change in a new one.");
        }
    }

    private StoreException explain(FlywayException failure) {
        String step = scripts.stream()
                .map(LoadableResource::getFilename)
                .filter(name -> String.valueOf(failure.getMessage()).contains(name))
                .map(name -> "migration " + name.replaceAll("\\D", ""))
                .findFirst()
                .orElse("the migrations");
        String context = "Cannot run " + step + " of plugin " + plugin;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException sql) {
                return StoreErrors.of(context, sql);
            }
        }
        return StoreErrors.of(context, new SQLException(failure.getMessage(), failure));
    }

    @Override
    public @Nullable LoadableResource getResource(String name) {
        return name.endsWith(".sql.conf") ? new Script(name, SCRIPT_SETTINGS) : null;
    }

    @Override
    public Collection<LoadableResource> getResources(String prefix, String[] suffixes) {
        return scripts.stream()
                .filter(script -> script.getFilename().startsWith(prefix)
                        && Arrays.stream(suffixes).anyMatch(script.getFilename()::endsWith))
                .toList();
    }

    private static final class Script extends StringResource {
        private final String name;

        Script(String name, String text) {
            super(text);
            this.name = name;
        }

        @Override
        public String getFilename() {
            return name;
        }

        @Override
        public String getRelativePath() {
            return name;
        }
    }
}
