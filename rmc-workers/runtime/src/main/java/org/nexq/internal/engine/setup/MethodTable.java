package org.nexq.internal.engine.setup;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Interceptor;
import org.nexq.api.SetupException;
import org.nexq.internal.config.MethodsConfig;
import org.nexq.internal.engine.call.Encodings;
import org.nexq.internal.engine.call.Handler;
import org.nexq.internal.engine.call.MethodSignature;
import org.nexq.internal.engine.call.ServedMethod;
import org.nexq.model.Game;

/**
 * Every method of every plugin. Removals come first, then replacements, then wrappers, so that the order in which
 * plugins load decides nothing but the order of wrappers. A stock plugin can neither take nor change a user's method.
 */
final class MethodTable {
    private final int[] keys;
    private final List<ServedMethod> routes;

    /** What {@code methods} in the config keeps from being served. */
    final List<MethodSignature> turnedOff;

    MethodTable(
            List<Declarations> plugins,
            Precedence precedence,
            Game game,
            MethodsConfig permitted,
            Encodings encodings) {
        SortedMap<Integer, Handler> table = served(plugins, precedence);
        replace(all(plugins, plugin -> plugin.replacements), precedence, table);
        wrap(all(plugins, plugin -> plugin.wrappers), precedence, table);
        if (game.rmcFormat() == Game.RmcFormat.VERBOSE) {
            requireDistinctNames(precedence, table);
        }
        turnedOff = table.values().stream()
                .map(Handler::innermost)
                .filter(handler -> !permitted.permits(
                        handler.signature().protocol(),
                        handler.signature().method(),
                        precedence.isStock(handler.plugin())))
                .map(Handler::signature)
                .toList();
        turnedOff.forEach(method -> table.remove(method.key()));
        boolean interceptorsMayBlock = !plugins.stream()
                .flatMap(plugin -> plugin.interceptors.stream())
                .allMatch(Interceptor::nonBlocking);
        keys = table.keySet().stream().mapToInt(Integer::intValue).toArray();
        routes = table.values().stream()
                .map(handler -> new ServedMethod(handler, interceptorsMayBlock, encodings))
                .toList();
    }

    @Nullable
    ServedMethod find(int protocol, int method) {
        int index = Arrays.binarySearch(keys, MethodSignature.key(protocol, method));
        return index < 0 ? null : routes.get(index);
    }

    List<ServedMethod> routes() {
        return routes;
    }

    private static List<Handler> all(List<Declarations> plugins, Function<Declarations, List<Handler>> kind) {
        return plugins.stream().map(kind).flatMap(List::stream).toList();
    }

    private static Precedence.Claim claimToId(Handler handler) {
        MethodSignature signature = handler.signature();
        return new Precedence.Claim(handler.plugin(), signature.key(), "the method " + signature.ids());
    }

    private static Precedence.Claim claimToName(Handler outermost) {
        Handler handler = outermost.innermost();
        String name = handler.signature().name();
        return new Precedence.Claim(handler.plugin(), name, "the method " + name);
    }

    private static SortedMap<Integer, Handler> served(List<Declarations> plugins, Precedence precedence) {
        List<Handler> declared = all(plugins, plugin -> plugin.served);
        List<Handler> kept = new ArrayList<>(declared);
        for (Declarations plugin : plugins) {
            for (Declarations.Removal removal : plugin.removals) {
                if (declared.stream().noneMatch(removal::covers)) {
                    throw new SetupException("The plugin " + plugin.name + " removes " + removal.what()
                            + ", which no other plugin serves.");
                }
                kept.removeIf(
                        handler -> removal.covers(handler) && (!plugin.stock || precedence.isStock(handler.plugin())));
            }
        }
        SortedMap<Integer, Handler> table = new TreeMap<>();
        for (Handler handler : precedence.settle(kept, MethodTable::claimToId)) {
            Handler other = table.put(handler.signature().key(), handler);
            if (other != null) {
                throw new SetupException("Both " + other.owner() + " and " + handler.owner() + " serve the method "
                        + handler.signature().ids()
                        + ". If that is meant, one of them must replace or wrap the other.");
            }
        }
        return table;
    }

    private static void replace(List<Handler> declared, Precedence precedence, Map<Integer, Handler> table) {
        List<Handler> rivals = new ArrayList<>(declared);
        rivals.addAll(table.values());
        Map<Integer, Handler> replacements = new HashMap<>();
        for (Handler handler : precedence.settle(declared, rivals, MethodTable::claimToId)) {
            Handler other = replacements.put(handler.signature().key(), handler);
            if (other != null) {
                throw new SetupException("Both " + other.owner() + " and " + handler.owner() + " replace the method "
                        + handler.signature().ids() + ".");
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

    private static void wrap(List<Handler> declared, Precedence precedence, Map<Integer, Handler> table) {
        for (Handler wrapper : precedence.settle(declared, table.values(), MethodTable::claimToId)) {
            table.put(wrapper.signature().key(), wrapper.around(target(table, wrapper, "wraps")));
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

    private static void requireDistinctNames(Precedence precedence, Map<Integer, Handler> table) {
        table.values().retainAll(precedence.settle(List.copyOf(table.values()), MethodTable::claimToName));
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
