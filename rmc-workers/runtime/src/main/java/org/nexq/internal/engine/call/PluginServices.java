package org.nexq.internal.engine.call;

import java.lang.reflect.UndeclaredThrowableException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Sessions;
import org.nexq.api.Task;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.FrontQuery;
import org.nexq.internal.envelope.QueryAnswer;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/** What all plugins share. They get it during set-up, and can use it once all of them are set up. */
public final class PluginServices {
    private final WorkerEnvironment environment;
    private final AttributeCodec attributes;
    private final Sessions sessions;
    private final TicketIssuer tickets;
    private final Committer committer;
    private volatile @Nullable Assembled assembled;

    private record Assembled(Map<Class<?>, Object> hooks, Encodings encodings) {}

    public PluginServices(WorkerEnvironment environment) {
        this.environment = environment;
        attributes = new AttributeCodec(environment.game());
        sessions = new SessionsClient(this);
        tickets = new TicketIssuer(this);
        committer = new Committer(environment);
    }

    public void assemble(Map<Class<?>, Object> hooks, Encodings encodings) {
        assembled = new Assembled(hooks, encodings);
    }

    /** Adds a hook from another game, unless a plugin of this one supplies it. It must come before any handler. */
    public void addHookIfAbsent(Class<?> hook, Object implementation) {
        assembled().hooks().putIfAbsent(hook, implementation);
    }

    /** Runs work for another game's handler, which this thread is in the middle of, in a transaction of this game. */
    public <T> T runForOtherGame(Supplier<T> work) {
        HandlerScope outer = HandlerScope.current();
        HandlerScope scope = new HandlerScope(environment);
        scope.open(
                outer == null || outer.mayBlock() ? HandlerScope.Mode.BLOCKING : HandlerScope.Mode.NON_BLOCKING,
                0,
                "A hook");
        try {
            return work.get();
        } finally {
            scope.close();
            if (outer != null) {
                outer.enterThread();
            }
        }
    }

    public boolean isAssembled() {
        return assembled != null;
    }

    public WorkerEnvironment environment() {
        return environment;
    }

    public AttributeCodec attributes() {
        return attributes;
    }

    Sessions sessions() {
        return sessions;
    }

    TicketIssuer tickets() {
        return tickets;
    }

    /** See {@link TicketIssuer#sealForServer}. */
    public byte[] sealTicket(long pid, byte[] sessionKey) {
        return tickets.sealForServer(pid, sessionKey);
    }

    /** The slot of the call that this thread runs. */
    public int slot() {
        return Objects.requireNonNull(HandlerScope.current()).slot();
    }

    public Committer committer() {
        return committer;
    }

    public Encodings encodings() {
        return assembled().encodings();
    }

    <T> Optional<T> hook(Class<T> hook) {
        return Optional.ofNullable(hook.cast(assembled().hooks().get(hook)));
    }

    /** Waits for the front's answer, which is of the given type unless this throws. */
    <A extends QueryAnswer> A ask(FrontQuery query, Class<A> type) {
        assembled();
        HandlerScope scope = HandlerScope.current();
        if (scope != null) {
            scope.requireMayAsk();
        }
        try {
            QueryAnswer answer = environment.front().ask(query);
            if (answer instanceof QueryAnswer.Unavailable unavailable) {
                throw new NexException(ResultCode.RENDEZVOUS_CONNECTION_FAILURE, unavailable.reason());
            }
            if (answer instanceof QueryAnswer.Refused refused) {
                throw new NexException(new ResultCode(refused.error()));
            }
            return type.cast(answer);
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    /**
     * Throws if a player is banned or the game is in maintenance. A handler that cannot wait for the front skips this
     * check, and relies on the one at CONNECT.
     */
    void admit(long pid, @Nullable InetSocketAddress hppFrom) {
        HandlerScope scope = HandlerScope.current();
        if (scope == null || scope.mayAsk()) {
            ask(
                    new FrontQuery.Admit(scope == null ? HandlerScope.NO_SLOT : scope.slot(), pid, hppFrom),
                    QueryAnswer.Granted.class);
        }
    }

    /** Adds to the running handler's outbox, or on a thread that runs none, sends the effect now. */
    void emit(Effect effect, int bytes) {
        HandlerScope scope = HandlerScope.current();
        if (scope != null) {
            scope.add(effect, bytes);
        } else {
            assembled();
            apply(List.of(effect));
        }
    }

    /** Fails a call before its commit if one of its recipients is on a node that is out of reach. */
    void requireReach(HandlerScope scope) {
        if (!scope.effects().isEmpty()
                && scope.mayBlock()
                && environment.front().isIsolated()) {
            ask(
                    new FrontQuery.Reach(scope.effects().stream()
                            .filter(effect -> !(effect instanceof Effect.Report))
                            .map(Effect::audience)
                            .distinct()
                            .toList()),
                    QueryAnswer.class);
        }
    }

    void atomically(Runnable work) {
        assembled();
        HandlerScope scope = HandlerScope.current();
        try {
            if (scope != null) {
                scope.attempt(work::run);
            } else {
                runDetached(HandlerScope.Mode.BLOCKING, "", work::run);
            }
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new UndeclaredThrowableException(e);
        }
    }

    /** Runs a task like a handler, though no call or event is waiting for its result. */
    public void runDetached(HandlerScope.Mode mode, String name, Task task) throws Exception {
        HandlerScope scope = new HandlerScope(environment);
        scope.open(mode, 0, name);
        try {
            task.run();
        } catch (Exception | Error e) {
            scope.close();
            throw e;
        }
        // In the test kit, sending the effects runs other handlers on this thread.
        scope.leaveThread();
        // This thread belongs to the plugin, so its interrupt is kept for the plugin to handle.
        boolean interrupted = Thread.interrupted();
        try {
            committer.commitDetached(scope.transaction(), scope.effects(), scope.mayAsk());
        } catch (InterruptedException e) {
            throw interrupted();
        } finally {
            scope.close();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void apply(List<Effect> effects) {
        try {
            environment.front().apply(effects);
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    private static NexException interrupted() {
        Thread.currentThread().interrupt();
        return new NexException(ResultCode.CORE_TIMEOUT, "interrupted while waiting for the front");
    }

    private Assembled assembled() {
        Assembled done = assembled;
        if (done == null) {
            throw new IllegalStateException("Plugin.setup may only declare; do this in onStart or in a handler.");
        }
        return done;
    }
}
