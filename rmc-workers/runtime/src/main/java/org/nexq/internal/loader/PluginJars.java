package org.nexq.internal.loader;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.nexq.api.Plugin;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.config.Spelling;
import org.nexq.internal.process.Failure;

/**
 * The plugins of one game. These are the jars in its plugin directory, except those that only other games list, and the
 * stock plugins that the config lists or puts in a pool. A user's plugin replaces a stock plugin of the same name.
 */
public final class PluginJars implements AutoCloseable {
    private static final String SERVICE_FILE = "META-INF/services/" + Plugin.class.getName();
    private static final String SUFFIX = ".jar";

    private final List<PluginClassLoader> loaders = new CopyOnWriteArrayList<>();
    private final Map<Path, PluginClassLoader> loaderByJar = new LinkedHashMap<>();
    private final StockJars stock;
    private final List<Path> ownJars;
    private final List<Plugin> plugins = new ArrayList<>();

    private PluginJars(StockJars stock, List<Path> ownJars) {
        this.stock = stock;
        this.ownJars = ownJars;
    }

    /**
     * Loads the plugins, and checks that the config speaks of no others.
     *
     * @throws Failure naming the jar or the name at fault
     */
    public static PluginJars open(
            Config config, GameConfig game, StockJars stock, Path pluginDir, List<Plugin> scripts) {
        PluginJars jars = new PluginJars(stock, jarsIn(pluginDir));
        try {
            jars.load(config, game, scripts);
            return jars;
        } catch (RuntimeException e) {
            jars.close();
            throw e;
        }
    }

    /** The plugins in load order: as the config lists them, then the rest by file name. */
    public List<Plugin> plugins() {
        return List.copyOf(plugins);
    }

    @Override
    public void close() {
        loaderByJar.values().forEach(PluginClassLoader::close);
    }

    private void load(Config config, GameConfig game, List<Plugin> scripts) {
        addLoaders();
        List<Plugin> own = ownPlugins();
        Set<String> known = new LinkedHashSet<>(stock.loaders.keySet());
        own.forEach(plugin -> known.add(plugin.name()));
        for (Plugin script : scripts) {
            if (!known.add(script.name())) {
                throw Failure.usage("python." + script.name() + " has the name of a plugin; give it another.");
            }
            own.add(script);
        }
        game.plugins().forEach(name -> requireKnown("plugins", name, known));
        game.settings().requireOnly(known);
        config.pools().forEach((pool, members) -> {
            if (!game.isNamed() || members.games().contains(game.name())) {
                members.plugins().forEach(name -> requireKnown("pools." + pool + ".plugins", name, known));
            }
        });

        Stream<String> pooled = config.pooledPlugins(game);
        List<String> listed = Stream.concat(game.plugins().stream(), pooled.filter(stock.loaders::containsKey))
                .distinct()
                .toList();
        own.removeIf(plugin -> !listed.contains(plugin.name())
                && config.games().values().stream()
                        .anyMatch(other -> other.plugins().contains(plugin.name())));
        for (String name : listed) {
            PluginClassLoader loader = stock.loaders.get(name);
            if (loader != null && !StockPlugins.givesWay(name, own)) {
                plugins.addAll(instantiate(Path.of(name + SUFFIX), loader));
            }
        }
        plugins.addAll(own);
        plugins.sort(Comparator.comparingInt(
                plugin -> listed.contains(plugin.name()) ? listed.indexOf(plugin.name()) : listed.size()));
    }

    /**
     * Stock jars are searched first, so that a class which a user's jar bundles by mistake is never used. One that is
     * switched off or replaced still lends its types, to plugins that supply its hooks. But a changed copy of a stock
     * plugin must get its own classes, so it comes before the jar that it replaces.
     */
    private void addLoaders() {
        Map<String, PluginClassLoader> untouched = new LinkedHashMap<>(stock.loaders);
        List<PluginClassLoader> copies = new ArrayList<>();
        for (Path jar : ownJars) {
            PluginClassLoader loader = loaderOf(jar);
            if (hasStockClasses(jar) && untouched.keySet().removeAll(namesIn(jar))) {
                copies.add(loader);
            }
        }
        Stream.of(untouched.values(), copies, stock.loaders.values(), loaderByJar.values())
                .flatMap(Collection::stream)
                .distinct()
                .forEach(loaders::add);
    }

    private static boolean hasStockClasses(Path jar) {
        String directory = StockPlugins.PACKAGES.replace('.', '/');
        try (JarFile file = new JarFile(jar.toFile())) {
            return file.stream().anyMatch(entry -> entry.getName().startsWith(directory));
        } catch (IOException e) {
            // A class loader would pass over a damaged jar in silence.
            throw Failure.usage(cannotLoad(jar) + ", which is not a readable jar", e);
        }
    }

    /** Only an instance knows a plugin's name, so the jar is loaded once on trial, with its own classes first. */
    private List<String> namesIn(Path jar) {
        try (PluginJars trial = new PluginJars(stock, ownJars)) {
            trial.loaders.add(trial.loaderOf(jar));
            trial.loaders.addAll(stock.loaders.values());
            ownJars.forEach(other -> trial.loaders.add(trial.loaderOf(other)));
            return trial.instantiate(jar).stream().map(Plugin::name).toList();
        }
    }

    private List<Plugin> ownPlugins() {
        List<Plugin> own = new ArrayList<>();
        Map<String, Path> jarByPlugin = new HashMap<>();
        for (Path jar : ownJars) {
            for (Plugin plugin : instantiate(jar)) {
                if (StockPlugins.isStock(plugin)) {
                    throw Failure.usage(cannotLoad(jar) + ": "
                            + plugin.getClass().getName()
                            + " is a class of the stock plugin " + plugin.name()
                            + ". Move a copy with another name to a package of your own.");
                }
                Path other = jarByPlugin.put(plugin.name(), jar);
                if (other != null) {
                    throw Failure.usage("Both " + other.getFileName() + " and " + jar.getFileName()
                            + " hold a plugin named " + plugin.name() + "; remove one.");
                }
                own.add(plugin);
            }
        }
        return own;
    }

    private PluginClassLoader loaderOf(Path jar) {
        return loaderByJar.computeIfAbsent(jar, unused -> PluginClassLoader.of(jar, false, loaders));
    }

    private List<Plugin> instantiate(Path jar) {
        return instantiate(jar, loaderOf(jar));
    }

    private static List<Plugin> instantiate(Path jar, PluginClassLoader loader) {
        List<Plugin> found = new ArrayList<>();
        try {
            ServiceLoader.load(Plugin.class, loader).forEach(found::add);
        } catch (ServiceConfigurationError e) {
            throw Failure.usage(cannotLoad(jar), e.getCause() != null ? e.getCause() : e);
        } catch (LinkageError | SecurityException e) {
            throw Failure.usage(cannotLoad(jar), e.getCause() != null && e.getMessage() == null ? e.getCause() : e);
        }
        if (found.isEmpty()) {
            throw Failure.usage(cannotLoad(jar) + ": it names no class in " + SERVICE_FILE
                    + ". A library belongs inside the jar of the plugin that uses it.");
        }
        return found;
    }

    private static String cannotLoad(Path jar) {
        return "Cannot load the plugin " + jar.getFileName();
    }

    private static void requireKnown(String key, String name, Set<String> known) {
        if (!known.contains(name)) {
            throw Failure.usage(key + " names " + name + ", which is neither a stock plugin nor in the plugin directory"
                    + Spelling.didYouMean(name, known));
        }
    }

    /** Returns the jars of a plugin directory, which need not exist. */
    public static List<Path> jarsIn(Path directory) {
        if (Files.notExists(directory)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.filter(PluginJars::isJar).sorted().toList();
        } catch (IOException e) {
            throw Failure.usage("Cannot read the plugin directory " + directory, e);
        }
    }

    /** Hidden files are left out: macOS and rsync make such companions of real jars. */
    private static boolean isJar(Path file) {
        String name = file.getFileName().toString();
        return name.toLowerCase(Locale.ROOT).endsWith(SUFFIX) && !name.startsWith(".");
    }
}
