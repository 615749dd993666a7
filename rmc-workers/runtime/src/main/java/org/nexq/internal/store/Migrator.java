package org.nexq.internal.store;

import java.io.Reader;
import java.io.StringReader;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.ResourceProvider;
import org.flywaydb.core.api.output.ValidateOutput;
import org.flywaydb.core.api.resource.LoadableResource;
import org.jspecify.annotations.Nullable;
import org.nexq.api.store.Migration;
import org.nexq.api.store.SqlDialect;
import org.nexq.api.store.StoreException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one plugin's migrations with Flyway, which keeps their history in a table for that plugin. */
final class Migrator implements ResourceProvider {
    private static final Logger LOG = LoggerFactory.getLogger(Migrator.class);

    private final String plugin;
    private final List<LoadableResource> scripts;

    Migrator(String plugin, List<Migration> steps, SqlDialect dialect) {
        Set<Integer> versions = new HashSet<>();
        for (Migration step : steps) {
            if (!versions.add(step.version())) {
                throw Errors.misuse("Plugin " + plugin + " has two migrations with version " + step.version() + ".");
            }
        }
        this.plugin = plugin;
        this.scripts = steps.stream()
                .<LoadableResource>map(step -> new Script("V" + step.version() + ".sql", step.script(dialect)))
                .toList();
    }

    void migrate(Database database) {
        Flyway flyway = Flyway.configure(Migrator.class.getClassLoader())
                .dataSource(database.unpooled())
                .resourceProvider(this)
                .javaMigrationClassProvider(List::of)
                .table("nexq_history_" + plugin.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_"))
                // Other plugins' tables are there already. A worker of the previous generation finds future steps.
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .ignoreMigrationPatterns("*:future", "*:pending")
                .placeholderReplacement(false)
                .load();
        try {
            // Most starts have nothing to do, and must not hold up the workers that are serving.
            if (flyway.info().pending().length == 0) {
                validate(flyway);
            } else {
                database.migrateAlone(() -> {
                    validate(flyway);
                    int count = flyway.migrate().migrationsExecuted;
                    if (count > 0) {
                        LOG.info("Ran {} of the migrations of plugin {}", count, plugin);
                    }
                });
            }
        } catch (FlywayException e) {
            throw explain(e);
        } catch (SQLException e) {
            throw Errors.of("Cannot migrate the tables of plugin " + plugin, e);
        } catch (InterruptedException e) {
            throw Errors.interrupted(e);
        }
    }

    private void validate(Flyway flyway) {
        List<ValidateOutput> invalid = flyway.validateWithResult().invalidMigrations;
        if (!invalid.isEmpty()) {
            throw Errors.misuse("Migration " + invalid.get(0).version + " of plugin " + plugin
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
                return Errors.of(context, sql);
            }
        }
        return Errors.of(context, new SQLException(failure.getMessage(), failure));
    }

    @Override
    public @Nullable LoadableResource getResource(String name) {
        return null;
    }

    @Override
    public Collection<LoadableResource> getResources(String prefix, String[] suffixes) {
        return scripts.stream()
                .filter(script -> script.getFilename().startsWith(prefix)
                        && Arrays.stream(suffixes).anyMatch(script.getFilename()::endsWith))
                .toList();
    }

    private static final class Script extends LoadableResource {
        private final String name;
        private final String text;

        Script(String name, String text) {
            this.name = name;
            this.text = text;
        }

        @Override
        public Reader read() {
            return new StringReader(text);
        }

        @Override
        public String getAbsolutePath() {
            return name;
        }

        @Override
        public String getAbsolutePathOnDisk() {
            return name;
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
