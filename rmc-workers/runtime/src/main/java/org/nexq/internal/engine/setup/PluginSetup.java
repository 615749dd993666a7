package org.nexq.internal.engine.setup;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Context;
import org.nexq.api.Counter;
import org.nexq.api.Dependency;
import org.nexq.api.Friends;
import org.nexq.api.Handlers;
import org.nexq.api.Import;
import org.nexq.api.Interceptor;
import org.nexq.api.Listener;
import org.nexq.api.Plugin;
import org.nexq.api.Push;
import org.nexq.api.RateLimit;
import org.nexq.api.Setup;
import org.nexq.api.SetupException;
import org.nexq.api.Task;
import org.nexq.api.store.FileStore;
import org.nexq.api.store.Migration;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.engine.call.FrontRateLimit;
import org.nexq.internal.engine.call.Handler;
import org.nexq.internal.engine.call.MethodSignature;
import org.nexq.internal.engine.call.PluginContext;
import org.nexq.internal.engine.call.PluginServices;
import org.nexq.internal.engine.call.PushProxy;
import org.nexq.internal.files.FileCleanup;
import org.nexq.internal.files.FileWatch;
import org.nexq.internal.files.GameFiles;
import org.nexq.model.Codec;

/** The {@link Setup} of one plugin. */
final class PluginSetup extends PluginHandlers implements ScriptSetup {
    private final PluginServices services;
    private final GameConfig config;
    private final Context context;
    private boolean readSettings;

    private record NoSettings() {}

    private PluginSetup(Declarations declarations, PluginServices services) {
        super(declarations, services, null);
        this.services = services;
        config = services.environment().gameConfig();
        context = new PluginContext(declarations.name, services);
    }

    /** Lets a plugin fill in its declarations. */
    static void run(Plugin plugin, Declarations declarations, PluginServices services) throws Exception {
        PluginSetup setup = new PluginSetup(declarations, services);
        declarations.run(() -> plugin.setup(setup));
        if (!setup.readSettings) {
            // Refuses keys that would otherwise have no effect.
            setup.settings(new NoSettings());
        }
    }

    @Override
    public void serve(Object service, MethodSignature method) {
        method.source().setAccessible(true);
        declare().served.add(new Handler(declare().name, service, method, null, null));
    }

    @Override
    public PluginServices services() {
        return services;
    }

    @Override
    public Context context() {
        return context;
    }

    @Override
    public <T extends Record> T settings(T defaults) {
        readSettings = true;
        return config.settings().bind(declare().name, defaults);
    }

    @Override
    public void migrations(Migration... steps) {
        declare().migrations.addAll(List.of(steps));
    }

    @Override
    public FileStore files() {
        GameFiles files = declare().files;
        if (files == null) {
            files = new GameFiles(services.environment(), context);
            declare().files = files;
            maintain(files);
        }
        return files;
    }

    private void maintain(GameFiles files) {
        every(FileCleanup.PERIOD, "nexq.files", files::cleanUp);
        Dependency dependency = dependency("the file store");
        var watch = new AtomicReference<@Nullable FileWatch>();
        onStart(() -> watch.set(files.watch(dependency)));
        onStop(() -> Optional.ofNullable(watch.get()).ifPresent(FileWatch::close));
    }

    @Override
    public boolean loopbackOnly() {
        return config.listen().isLoopback();
    }

    @Override
    public Handlers serialGroup(String name) {
        if (name.isBlank()) {
            throw new SetupException("A serial group needs a name.");
        }
        return new PluginHandlers(declare(), services, name);
    }

    @Override
    public void remove(int protocolId, int methodId) {
        declare().removals.add(new Declarations.Removal(declare().name, protocolId, methodId));
    }

    @Override
    public void remove(int protocolId) {
        declare().removals.add(new Declarations.Removal(declare().name, protocolId, null));
    }

    @Override
    public void intercept(Interceptor interceptor) {
        declare().interceptors.add(Objects.requireNonNull(interceptor));
    }

    @Override
    public void dataType(Class<? extends Record> type) {
        try {
            Codec.of(type);
        } catch (IllegalArgumentException e) {
            throw new SetupException(String.valueOf(e.getMessage()));
        }
        declare().dataTypes.add(type);
    }

    @Override
    public <P> Push<P> push(Class<P> protocol) {
        List<MethodSignature> signatures = PushProxy.signaturesOf(protocol);
        declare().pushes.addAll(signatures);
        return new PushProxy<>(declare().name, protocol, signatures, services);
    }

    @Override
    public <T> void provide(Class<T> hook, T implementation) {
        if (declare().hooks.put(hook, hook.cast(Objects.requireNonNull(implementation))) != null) {
            throw new SetupException("It supplies the hook " + hook.getSimpleName() + " twice.");
        }
    }

    @Override
    public void provideToAllGames(Friends friends) {
        provide(Friends.class, friends);
        declare().friendsForAllGames = friends;
    }

    @Override
    public RateLimit rateLimit(String name, int permits, Duration period) {
        return new FrontRateLimit(declare().name + "/" + name, permits, period, services);
    }

    @Override
    public Dependency dependency(String name) {
        PluginDependency dependency = new PluginDependency(
                name, context.logger(), services.environment().onOutageChange());
        declare().dependencies.add(dependency);
        return dependency;
    }

    @Override
    public void onImport(Listener<Import> importer) {
        declare().importers.add(Objects.requireNonNull(importer));
    }

    @Override
    public Counter counter(String name, String help, Map<String, String> labels) {
        return declare().metrics.counter(name, help, labels);
    }

    @Override
    public void gauge(String name, String help, DoubleSupplier value) {
        declare().metrics.gauge(name, help, value);
    }

    @Override
    public void onStart(Task task) {
        declare().startTasks.add(Objects.requireNonNull(task));
    }

    @Override
    public void onStop(Task task) {
        declare().stopTasks.add(Objects.requireNonNull(task));
    }
}
