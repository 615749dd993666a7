package org.nexq.internal.loader;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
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
import org.nexq.internal.config.Spelling;
import org.nexq.internal.process.Failure;
import org.slf4j.LoggerFactory;

/** The plugins of a server: the stock ones that the config lists or puts in a pool, and every jar in the plugin directory. */
public final class PluginJars implements AutoCloseable {
    private static final String SERVICE_FILE = "META-INF/services/" + Plugin.class.getName();
    private static final String SUFFIX = ".jar";

    private final List<PluginClassLoader> loaders = new CopyOnWriteArrayList<>();
    private final Map<Path, PluginClassLoader> loaderByJar = new HashMap<>();
    private final Map<String, Path> jarByPlugin = new HashMap<>();
    private final List<Plugin> plugins = new ArrayList<>();

    private PluginJars() {}

    /**
     * Loads the plugins, and checks that the config speaks of no others.
     *
     * @throws Failure naming the jar or the name at fault
     */
    public static PluginJars open(Config config, Path stockDir, Path pluginDir) {
        PluginJars jars = new PluginJars();
        try {
            jars.load(config, jarsIn(stockDir), jarsIn(pluginDir));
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
        for (PluginClassLoader loader : loaders) {
            try {
                loader.close();
            } catch (IOException e) {
                LoggerFactory.getLogger(PluginJars.class).warn("Cannot close {}: {}", loader.getName(), e.toString());
            }
        }
    }

    private void load(Config config, List<Path> stockJars, List<Path> ownJars) {
        // A stock plugin that is switched off still lends its types, to plugins that supply its hooks.
        Stream.concat(stockJars.stream(), ownJars.stream()).forEach(this::addLoader);
        Map<String, Path> stock = new LinkedHashMap<>();
        stockJars.forEach(jar -> stock.put(stem(jar), jar));

        Stream<String> pooled = config.pools().values().stream().flatMap(pool -> pool.plugins().stream());
        List<String> listed = Stream.concat(config.plugins().stream(), pooled.filter(stock::containsKey))
                .distinct()
                .toList();
        listed.stream().filter(stock::containsKey).map(stock::get).forEach(this::instantiate);
        ownJars.forEach(this::instantiate);
        plugins.sort(Comparator.comparingInt(
                plugin -> listed.contains(plugin.name()) ? listed.indexOf(plugin.name()) : listed.size()));

        Set<String> known = new LinkedHashSet<>(stock.keySet());
        plugins.forEach(plugin -> known.add(plugin.name()));
        listed.forEach(name -> requireKnown("plugins", name, known));
        config.settings().requireOnly(known);
        config.pools()
                .forEach((pool, members) ->
                        members.plugins().forEach(name -> requireKnown("pools." + pool + ".plugins", name, known)));
    }

    private void addLoader(Path jar) {
        try {
            var loader = new PluginClassLoader(stem(jar), jar.toUri().toURL(), loaders);
            loaders.add(loader);
            loaderByJar.put(jar, loader);
        } catch (IOException e) {
            throw Failure.usage("Cannot open the plugin " + jar.getFileName(), e);
        }
    }

    private void instantiate(Path jar) {
        String cannotLoad = "Cannot load the plugin " + jar.getFileName();
        int before = plugins.size();
        try {
            // A class loader passes over a damaged jar in silence.
            new JarFile(jar.toFile()).close();
            for (Plugin plugin : ServiceLoader.load(Plugin.class, loaderByJar.get(jar))) {
                Path other = jarByPlugin.put(plugin.name(), jar);
                if (other != null) {
                    throw Failure.usage("Both " + other.getFileName() + " and " + jar.getFileName()
                            + " hold a plugin named " + plugin.name() + "; remove one.");
                }
                plugins.add(plugin);
            }
        } catch (IOException e) {
            throw Failure.usage(cannotLoad + ", which is not a readable jar", e);
        } catch (ServiceConfigurationError e) {
            throw Failure.usage(cannotLoad, e.getCause() != null ? e.getCause() : e);
        } catch (LinkageError | SecurityException e) {
            throw Failure.usage(cannotLoad, e.getCause() != null && e.getMessage() == null ? e.getCause() : e);
        }
        if (plugins.size() == before) {
            throw Failure.usage(cannotLoad + ": it names no class in " + SERVICE_FILE
                    + ". A library belongs inside the jar of the plugin that uses it.");
        }
    }

    private static void requireKnown(String key, String name, Set<String> known) {
        if (!known.contains(name)) {
            throw Failure.usage(key + " names " + name + ", which is neither a stock plugin nor in the plugin directory"
                    + Spelling.nearest(name, known)
                            .map(meant -> "; did you mean " + meant + "?")
                            .orElse("."));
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

    private static String stem(Path jar) {
        String name = jar.getFileName().toString();
        return name.substring(0, name.length() - SUFFIX.length());
    }
}
