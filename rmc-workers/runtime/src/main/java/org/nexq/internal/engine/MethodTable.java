package org.nexq.internal.engine;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Interceptor;
import org.nexq.api.SetupException;
import org.nexq.model.Game;

/**
 * Every method of every plugin. Removals come first, then replacements, then wrappers, so that the order in which
 * plugins load decides nothing but the order of wrappers.
 */
final class MethodTable {
    private final int[] keys;
    private final List<Route> routes;

    MethodTable(List<Declarations> plugins, Game game, Encodings encodings) {
        SortedMap<Integer, Handler> table = served(plugins);
        replace(plugins, table);
        wrap(plugins, table);
        if (game.rmcFormat() == Game.RmcFormat.VERBOSE) {
            requireDistinctNames(table);
        }
        boolean interceptorsMayBlock = !plugins.stream()
                .flatMap(plugin -> plugin.interceptors.stream())
                .allMatch(Interceptor::nonBlocking);
        keys = table.keySet().stream().mapToInt(Integer::intValue).toArray();
        routes = table.values().stream()
                .map(handler -> new Route(handler, interceptorsMayBlock, encodings))
                .toList();
    }

    @Nullable
    Route find(int protocol, int method) {
        int index = Arrays.binarySearch(keys, Signature.key(protocol, method));
        return index < 0 ? null : routes.get(index);
    }

    List<Route> routes() {
        return routes;
    }

    private static SortedMap<Integer, Handler> served(List<Declarations> plugins) {
        List<Handler> declared =
                plugins.stream().flatMap(plugin -> plugin.served.stream()).toList();
        List<Handler> kept = new ArrayList<>(declared);
        for (Declarations plugin : plugins) {
            for (Declarations.Removal removal : plugin.removals) {
                if (declared.stream().noneMatch(removal::covers)) {
                    throw new SetupException("The plugin " + plugin.name + " removes " + removal.what()
                            + ", which no other plugin serves.");
                }
                kept.removeIf(removal::covers);
            }
        }
        SortedMap<Integer, Handler> table = new TreeMap<>();
        for (Handler handler : kept) {
            Handler other = table.put(handler.signature().key(), handler);
            if (other != null) {
                throw new SetupException("Both " + other.owner() + " and " + handler.owner() + " serve the method "
                        + handler.signature().ids()
                        + ". If that is meant, one of them must replace or wrap the other.");
            }
        }
        return table;
    }

    private static void replace(List<Declarations> plugins, Map<Integer, Handler> table) {
        Map<Integer, Handler> replacements = new HashMap<>();
        for (Declarations plugin : plugins) {
            for (Handler handler : plugin.replacements) {
                Handler other = replacements.put(handler.signature().key(), handler);
                if (other != null) {
                    throw new SetupException("Both " + other.owner() + " and " + handler.owner()
                            + " replace the method " + handler.signature().ids() + ".");
                }
                Handler old = target(table, handler, "replaces");
                if (Collections.disjoint(
                        old.signature().endpoints(), handler.signature().endpoints())) {
                    throw new SetupException(handler.owner() + " replaces the method "
                            + handler.signature().ids()
                            + " but shares none of its endpoints; give its @Protocol the endpoints "
                            + old.signature().endpoints() + ".");
                }
                table.put(
                        handler.signature().key(),
                        handler.serialGroup() == null ? handler.inGroup(old.serialGroup()) : handler);
            }
        }
    }

    private static void wrap(List<Declarations> plugins, Map<Integer, Handler> table) {
        for (Declarations plugin : plugins) {
            for (Handler wrapper : plugin.wrappers) {
                table.put(wrapper.signature().key(), wrapper.around(target(table, wrapper, "wraps")));
            }
        }
    }

    private static Handler target(Map<Integer, Handler> table, Handler handler, String verb) {
        Handler target = table.get(handler.signature().key());
        if (target == null) {
            throw new SetupException("The plugin " + handler.owner() + " " + verb + " the method "
                    + handler.signature().ids() + ", which no plugin serves.");
        }
        return target;
    }

    private static void requireDistinctNames(Map<Integer, Handler> table) {
        Map<String, Handler> byName = new HashMap<>();
        for (Handler outermost : table.values()) {
            Handler handler = outermost.innermost();
            Handler other = byName.put(handler.signature().name(), handler);
            if (other != null) {
                throw new SetupException("Both " + other.owner() + " and " + handler.owner() + " are named "
                        + handler.signature().name() + ", and verbose RMC calls methods by name.");
            }
        }
    }
}
