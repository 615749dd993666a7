package org.nexq.internal.router.calls;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.control.Registration;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.rmc.RmcMessage;
import org.nexq.internal.status.FrontStatus;

/** Which pool serves which method and hears which event. It stays as it is while a pool has no workers. */
final class RouteTable {
    /** A plugin's subscription to one type of event. */
    record Listener(String plugin, Event.Type type, TaskTarget target) {}

    private static final long NO_ID = -1;

    private final String gameName;
    final int game;
    private final int poolCount;
    private final Map<WorkerPool, Registration.Routes> served = new LinkedHashMap<>();
    private final Map<String, SerialGroup> groups = new HashMap<>();
    private final Map<Object, HandlerProfile> profiles = new HashMap<>();
    private final Map<Long, MethodStats> stats = new HashMap<>();
    private final Map<String, Long> idByName = new HashMap<>();
    private final List<Listener> listeners = new ArrayList<>();

    private final Map<Registration.Command, TaskTarget> commands = new LinkedHashMap<>();

    /** Sorted, and searched without boxing, since every call looks its route up. */
    private long[] ids = {};

    private List<MethodRoute> routes = List.of();

    RouteTable(String gameName, int game, int poolCount) {
        this.gameName = gameName;
        this.game = game;
        this.poolCount = poolCount;
    }

    static String name(Registration.Method method) {
        return method.protocolName() + "." + method.methodName();
    }

    /** Whether every pool has said what it serves. Until then, a method without a route may yet get one. */
    boolean complete() {
        return served.size() == poolCount;
    }

    @Nullable
    MethodRoute find(CallTask call) {
        MethodRoute route = find(
                call.verbose()
                        ? idByName.getOrDefault(verboseKey(call.protocolName(), call.methodName()), NO_ID)
                        : key(call.protocol(), call.method()));
        return route != null && route.method().endpoints().contains(call.endpoint()) ? route : null;
    }

    List<Listener> listeners() {
        return listeners;
    }

    Map<Registration.Command, TaskTarget> commands() {
        return commands;
    }

    Collection<SerialGroup> groups() {
        return groups.values();
    }

    SerialGroup group(String name) {
        return groups.computeIfAbsent(name, SerialGroup::new);
    }

    /** What each pool has said that it serves. */
    Map<WorkerPool, Registration.Routes> served() {
        return served;
    }

    MethodRoute route(WorkerPool pool, Registration.Method method) {
        long id = key(method);
        return new MethodRoute(
                method,
                target(pool, id, method.serialGroup(), !method.nonBlocking()),
                stats.computeIfAbsent(id, unused -> new MethodStats()));
    }

    /** The handler is any key that names it across reloads. */
    TaskTarget target(WorkerPool pool, Object handler, @Nullable String group, boolean blocking) {
        PoolQueue queue = pool.queues.get(game);
        SerialGroup serial = group == null ? null : group(group);
        if (serial != null) {
            queue.groups.add(serial);
        }
        return new TaskTarget(
                queue, serial, blocking, profiles.computeIfAbsent(handler, unused -> new HandlerProfile()));
    }

    /** A sentence about a method that the worker claims while a different plugin of another pool serves it. */
    Optional<String> conflict(WorkerPool pool, Registration.Routes worker) {
        for (Registration.Method method : worker.methods()) {
            MethodRoute taken = find(key(method));
            if (taken != null
                    && taken.target().pool() != pool
                    && !taken.method().plugin().equals(method.plugin())) {
                return Optional.of("The plugins " + method.plugin() + " and "
                        + taken.method().plugin() + " both serve protocol " + method.protocol() + ", method "
                        + method.method() + (gameName.isEmpty() ? "." : " in " + gameName + "."));
            }
        }
        return Optional.empty();
    }

    void adopt(WorkerPool pool, Registration.Routes worker) {
        served.put(pool, worker);
        rebuild();
    }

    List<FrontStatus.Method> status() {
        return routes.stream()
                .filter(route -> route.stats().used())
                .map(route -> route.stats()
                        .status(gameName, route.method(), route.target().pool().name))
                .toList();
    }

    private @Nullable MethodRoute find(long id) {
        int index = Arrays.binarySearch(ids, id);
        return index < 0 ? null : routes.get(index);
    }

    private void rebuild() {
        SortedMap<Long, MethodRoute> byId = new TreeMap<>();
        idByName.clear();
        listeners.clear();
        commands.clear();
        served.forEach((pool, worker) -> {
            for (Registration.Method method : worker.methods()) {
                byId.put(key(method), route(pool, method));
                idByName.put(verboseKey(method.protocolName(), method.methodName()), key(method));
            }
            for (Registration.Command command : worker.commands()) {
                commands.put(
                        command, target(pool, List.of(command.plugin(), command.name()), command.serialGroup(), true));
            }
            for (Registration.Listener listener : worker.listeners()) {
                listeners.add(new Listener(
                        listener.plugin(), listener.type(), target(pool, listener, listener.serialGroup(), true)));
            }
        });
        ids = byId.keySet().stream().mapToLong(Long::longValue).toArray();
        routes = List.copyOf(byId.values());
    }

    private static long key(Registration.Method method) {
        return key(method.protocol(), method.method());
    }

    private static long key(int protocol, int method) {
        return (long) protocol << Integer.SIZE | Integer.toUnsignedLong(method);
    }

    private static String verboseKey(String protocol, String method) {
        return RmcMessage.plainName(protocol, method).toLowerCase(Locale.ROOT);
    }

    /** A method that a pool serves. Its figures outlive the route, which each reload replaces. */
    record MethodRoute(Registration.Method method, TaskTarget target, MethodStats stats) {}
}
