package org.nexq.internal.engine.setup;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.nexq.api.Task;
import org.nexq.api.store.StoreException;
import org.nexq.internal.process.Failure;
import org.nexq.internal.store.Store;

/**
 * How far the plugins' start hooks have come. A plugin whose hook finds the store unavailable waits, and the others go
 * ahead. None of its code runs meanwhile, since it may depend on what the hook was to load, such as a list of bans.
 */
final class StartHooks {
    private final Map<Declarations, Integer> done = new HashMap<>();
    private final Set<Declarations> waiting = ConcurrentHashMap.newKeySet();

    /**
     * Runs the hooks that have not yet succeeded.
     *
     * @throws Failure at once if a hook is at fault, and at the end if one waits for the store
     */
    void run(List<Declarations> plugins, BiConsumer<Declarations, Task> runner, Consumer<Declarations> onStarted) {
        Failure outage = null;
        for (Declarations plugin : plugins) {
            if (done.putIfAbsent(plugin, 0) != null && !waiting.contains(plugin)) {
                continue;
            }
            try {
                for (int next = done.getOrDefault(plugin, 0); next < plugin.startTasks.size(); next++) {
                    runner.accept(plugin, plugin.startTasks.get(next));
                    done.put(plugin, next + 1);
                }
                waiting.remove(plugin);
                onStarted.accept(plugin);
            } catch (Failure e) {
                waiting.add(plugin);
                if (!Store.isOutage(e)) {
                    throw e;
                }
                outage = new Failure(Failure.RUNTIME, e.sentence(), e);
            }
        }
        if (outage != null) {
            throw outage;
        }
    }

    /**
     * Throws if this plugin has yet to start. It also throws if a plugin with interceptors, wrappers or hooks has yet
     * to start, since those could run in this plugin's handlers.
     */
    void requireStarted(String plugin) {
        if (waiting.isEmpty()) {
            return;
        }
        for (Declarations other : waiting) {
            if (other.name.equals(plugin) || other.reachesAllPools()) {
                throw new StoreException(
                        "The plugin " + other.name + " needs the store in order to start.", true, null);
            }
        }
    }
}
