package org.nexq.internal.loader;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The stock plugins' classes, which all games of a process share. A copy for each game would be most of that game's
 * memory. Stock plugins therefore keep no game's state in a static field.
 */
public final class StockJars implements AutoCloseable {
    final Map<String, PluginClassLoader> loaders = new LinkedHashMap<>();

    private final List<PluginClassLoader> searchOrder = new CopyOnWriteArrayList<>();

    public StockJars(Path directory) {
        for (Path jar : PluginJars.jarsIn(directory)) {
            PluginClassLoader loader = PluginClassLoader.of(jar, true, searchOrder);
            searchOrder.add(loader);
            loaders.put(loader.getName(), loader);
        }
    }

    @Override
    public void close() {
        searchOrder.forEach(PluginClassLoader::close);
    }
}
