package org.nexq.api;

import java.time.Duration;
import java.util.Map;
import java.util.function.DoubleSupplier;
import org.nexq.api.store.FileStore;
import org.nexq.api.store.Migration;

/** Where a plugin declares what it does and what it needs. Valid only during {@link Plugin#setup}. */
public interface Setup extends Handlers {
    /** Returns the plugin's view of the running server, to keep. */
    Context context();

    /**
     * Reads the plugin's section under {@code settings} in the config. A component {@code maxPlayers} is the key {@code
     * max-players}. An unknown key or a bad value stops start-up, as does an {@code IllegalArgumentException} from the
     * record's constructor.
     *
     * @param defaults the values of the keys that the config leaves out
     */
    <T extends Record> T settings(T defaults);

    /** Declares the steps that make the plugin's tables. Those not yet applied run before any worker of it starts. */
    void migrations(Migration... steps);

    /**
     * Returns the game's files. Start-up fails unless the config gives them a place, by {@code listen.object-port} or
     * {@code store.s3}.
     */
    FileStore files();

    /** Returns whether the server listens on loopback only, so that no other machine can reach it. */
    boolean loopbackOnly();

    /**
     * Returns a place to declare handlers of which only one runs at a time, across all workers and nodes. Plugins that
     * use the same name share the group.
     */
    Handlers serialGroup(String name);

    /** Stops serving another plugin's method, which frees its id. Start-up fails if no other plugin serves it. */
    void remove(int protocolId, int methodId);

    /**
     * Stops serving all that other plugins have in a protocol, which frees its id. Start-up fails if they have nothing.
     */
    void remove(int protocolId);

    /** Adds an interceptor. Those of plugins loaded earlier run first. */
    void intercept(Interceptor interceptor);

    /**
     * Makes a record this game's layout for the data holders that bear its name, in every plugin. If two plugins
     * register different records under one name, start-up fails and names both.
     */
    void dataType(Class<? extends Record> type);

    /** Returns a sender for the methods of an interface marked {@link Protocol}, such as {@link Notifications}. */
    <P> Push<P> push(Class<P> protocol);

    /**
     * Supplies a hook, which any plugin can then get from {@link Context#hook}. If two plugins supply the same one,
     * start-up fails and names both.
     *
     * @param hook an interface of the api, such as {@link Accounts}, or of another plugin
     */
    <T> void provide(Class<T> hook, T implementation);

    /**
     * Supplies the {@link Friends} hook as {@link #provide} does, and also to each of the server's other games that has
     * none. For another game the hook runs in a transaction of its own, which reads this game's tables and commits
     * nothing. A pool that does not run this game gets the hook only if this plugin is named {@code friends}.
     */
    void provideToAllGames(Friends friends);

    /**
     * Declares a limit of so many permits in a period. A player may use them all at once, and gets them back evenly.
     *
     * @param name tells the limit from this plugin's others
     */
    RateLimit rateLimit(String name, int permits, Duration period);

    /**
     * Declares a service that the plugin needs.
     *
     * @param name for operators, such as "the account server"
     */
    Dependency dependency(String name);

    /** Takes the plugin's part of a nex-go server's data, in {@code nexq import}. */
    void onImport(Listener<Import> importer);

    /** Declares a counter, exported as {@code nexq_plugin_<plugin>_<name>_total} for each worker. */
    default Counter counter(String name, String help) {
        return counter(name, help, Map.of());
    }

    /** Declares one series of a counter with labels. Declare one for each set of values. */
    Counter counter(String name, String help, Map<String, String> labels);

    /**
     * Declares a gauge, exported as {@code nexq_plugin_<plugin>_<name>} for each worker.
     *
     * @param value asked every few seconds; it must not wait
     */
    void gauge(String name, String help, DoubleSupplier value);

    /**
     * Runs a task before the worker takes calls, in each worker that may run this plugin's code; in an exclusive pool,
     * only once the previous worker has left. The store and the hooks are ready, but the directory cannot be read yet.
     * If the task throws, the worker does not start. In an exclusive pool a reload learns that too late to keep the old
     * worker.
     */
    void onStart(Task task);

    /** Runs a task when a worker leaves cleanly, after its last handler. Stop here what {@link #onStart} began. */
    void onStop(Task task);
}
