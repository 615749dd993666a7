package org.nexq.internal.engine.setup;

import com.fasterxml.jackson.databind.JsonNode;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Friends;
import org.nexq.api.Import;
import org.nexq.api.Interceptor;
import org.nexq.api.Listener;
import org.nexq.api.Plugin;
import org.nexq.api.Task;
import org.nexq.api.store.Migration;
import org.nexq.internal.control.Registration;
import org.nexq.internal.engine.call.Handler;
import org.nexq.internal.engine.call.HandlerTable;
import org.nexq.internal.engine.call.MethodSignature;
import org.nexq.internal.engine.call.RestartableRun;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.Operation;
import org.nexq.internal.files.FileTable;
import org.nexq.internal.files.GameFiles;
import org.nexq.internal.loader.StockPlugins;
import org.nexq.internal.process.Failure;

/** All that one plugin has declared. {@link PluginSetup} fills it, and from then on it is only read. */
final class Declarations {
    final String name;
    final ClassLoader loader;
    final boolean stock;

    final List<Handler> served = new ArrayList<>();
    final List<Handler> replacements = new ArrayList<>();
    final List<Handler> wrappers = new ArrayList<>();
    final List<Removal> removals = new ArrayList<>();
    final List<Interceptor> interceptors = new ArrayList<>();
    final List<MethodSignature> pushes = new ArrayList<>();
    final Map<Event.Type, Listeners> listeners = new EnumMap<>(Event.Type.class);
    final Map<String, Job> jobs = new LinkedHashMap<>();
    final Map<String, DeclaredCommand> commands = new LinkedHashMap<>();
    final List<Listener<Import>> importers = new ArrayList<>();
    final Map<Class<?>, Object> hooks = new LinkedHashMap<>();
    final List<Class<? extends Record>> dataTypes = new ArrayList<>();
    final List<Migration> migrations = new ArrayList<>();
    final List<Task> startTasks = new ArrayList<>();
    final List<Task> stopTasks = new ArrayList<>();
    final List<PluginDependency> dependencies = new ArrayList<>();
    final PluginMetrics metrics;

    /** Null unless it supplies friends to all games. */
    @Nullable
    Friends friendsForAllGames;

    /** Null unless it keeps files. */
    @Nullable
    GameFiles files;

    /** Takes other plugins' methods away: one, or with a null {@code method} all of a protocol. */
    record Removal(String plugin, int protocol, @Nullable Integer method) {
        boolean covers(Handler handler) {
            return !handler.plugin().equals(plugin)
                    && handler.signature().protocol() == protocol
                    && (method == null || handler.signature().method() == method);
        }

        String what() {
            return method == null ? "the protocol " + protocol : "the method " + protocol + ":" + method;
        }
    }

    /** A plugin's listeners for one type of event, which run as one handler. */
    record Listeners(@Nullable String serialGroup, List<Listener<Event>> all) {}

    record Job(Duration period, @Nullable String serialGroup, Task task) {}

    record DeclaredCommand(
            String usage, String help, @Nullable String serialGroup, Body body) {
        interface Body {
            JsonNode run(List<String> arguments) throws Exception;
        }
    }

    Declarations(String name, Plugin plugin) {
        this.name = name;
        loader = plugin.getClass().getClassLoader();
        stock = StockPlugins.isStock(plugin);

        metrics = new PluginMetrics(name);
    }

    /** The steps that its tables need, by the names of their histories. */
    Map<String, List<Migration>> migrations() {
        Map<String, List<Migration>> all = new LinkedHashMap<>();
        if (files != null) {
            all.put(FileTable.MIGRATIONS, FileTable.STEPS);
        }
        all.put(name, migrations);
        return all;
    }

    /** Whether other plugins' handlers run this one's code, which therefore starts in every pool. */
    boolean reachesAllPools() {
        return !hooks.isEmpty() || !wrappers.isEmpty() || !interceptors.isEmpty();
    }

    /** Makes a hook {@linkplain #run run} as this plugin's code, though it is another plugin that calls it. */
    Object inOwnLoader(Class<?> hook, Object implementation) {
        if (!hook.isInterface() || hook.isSealed() || !Modifier.isPublic(hook.getModifiers())) {
            return implementation;
        }
        return Proxy.newProxyInstance(hook.getClassLoader(), new Class<?>[] {hook}, (proxy, method, arguments) -> {
            var result = new AtomicReference<@Nullable Object>();
            try {
                run(() -> result.set(RestartableRun.ask(
                        method,
                        arguments == null ? new Object[0] : arguments,
                        () -> method.invoke(implementation, arguments))));
            } catch (InvocationTargetException e) {
                throw Objects.requireNonNullElse(e.getCause(), e);
            }
            return result.get();
        });
    }

    /** Runs the plugin's code with its own context class loader, through which libraries look for their parts. */
    void run(Task task) throws Exception {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            task.run();
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    void announce(Registration.Routes routes) {
        commands.forEach((command, declared) -> routes.commands()
                .add(new Registration.Command(name, command, declared.usage, declared.help, declared.serialGroup)));
        if (!migrations.isEmpty()) {
            routes.commands().add(new Registration.Command(name, Operation.Command.HAS_TABLES, "", "", null));
        }
        listeners.forEach(
                (type, ofType) -> routes.listeners().add(new Registration.Listener(name, type, ofType.serialGroup())));
        jobs.forEach((job, due) ->
                routes.jobs().add(new Registration.Job(name, job, due.period().toMillis(), due.serialGroup())));
    }

    JsonNode runCommand(Operation.Command command, HandlerTable.Guard guard) throws Exception {
        DeclaredCommand declared = commands.get(command.name());
        if (declared == null) {
            throw Failure.runtime("The plugin " + name + " has no command " + command.name() + " any more.");
        }
        guard.enterGroup(declared.serialGroup);
        var result = new AtomicReference<JsonNode>();
        run(() -> result.set(declared.body.run(command.arguments())));
        return Objects.requireNonNull(result.get());
    }

    /** Runs the job or the listeners that an event is for, if it has any. */
    void deliver(Event event, HandlerTable.Guard guard) throws Exception {
        if (event instanceof Event.Job due) {
            Job job = jobs.get(due.name());
            if (job != null && guard.claimJob(name + "/" + due.name(), job.period())) {
                guard.enterGroup(job.serialGroup());
                job.task().run();
            }
            return;
        }
        Listeners ofType = listeners.get(event.type());
        if (ofType != null) {
            guard.enterGroup(ofType.serialGroup());
            for (Listener<Event> listener : ofType.all()) {
                listener.on(event);
            }
        }
    }
}
