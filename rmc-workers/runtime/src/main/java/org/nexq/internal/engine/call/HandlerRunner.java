package org.nexq.internal.engine.call;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.nexq.api.CommandException;
import org.nexq.api.Endpoint;
import org.nexq.api.Interceptor;
import org.nexq.api.Task;
import org.nexq.internal.control.ControlProtocol;
import org.nexq.internal.envelope.CallEnvelope;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.FrontQuery;
import org.nexq.internal.envelope.Operation;
import org.nexq.internal.envelope.QueryAnswer;
import org.nexq.internal.envelope.ResultEnvelope;
import org.nexq.internal.envelope.ToWorker;
import org.nexq.model.NexException;
import org.nexq.model.NexWriter;
import org.nexq.model.ResultCode;

/**
 * Runs calls and events for one thread, each to exactly one result: the handler runs, its outbox is encoded, and only
 * then is its transaction committed. Whatever a handler throws becomes an error.
 */
public final class HandlerRunner implements HandlerTable.Guard {
    private static final int KEPT_REPLY_BYTES = 64 * 1024;
    private static final int MAX_COMMAND_REPLY_BYTES = 15 << 20;
    private static final byte[] NO_BODY = {};

    private final HandlerTable handlers;
    private final ErrorMapper errors;
    private final PluginServices services;
    private final HandlerScope scope;
    private final boolean clustered;
    private final int maxReplyBytes;
    private NexWriter reply;
    private @Nullable CallEnvelope call;
    private @Nullable ServedMethod route;
    private @Nullable ActiveCall activeCall;

    public HandlerRunner(HandlerTable handlers, ErrorMapper errors, PluginServices services) {
        this.handlers = handlers;
        this.errors = errors;
        this.services = services;
        WorkerEnvironment environment = services.environment();
        scope = new HandlerScope(environment);
        clustered = environment.config().cluster() != null;
        maxReplyBytes = environment.config().limits().replySize();
        reply = new NexWriter(environment.game().encoding());
    }

    /** Runs a call and writes its {@link ResultEnvelope}. Returns what made it fail, if it did. */
    public @Nullable Throwable call(CallEnvelope call, long laneDelayNs, EnvelopeWriter result) {
        ServedMethod found = handlers.route(call.protocol(), call.method());
        this.call = call;
        route = found;
        scope.open(
                handlers.mayBlock(found, call) ? HandlerScope.Mode.BLOCKING : HandlerScope.Mode.NON_BLOCKING,
                call.pid(),
                found == null ? "" : found.name(),
                call.slot());
        try {
            if (found == null || !found.serves(call.endpoint())) {
                throw new NexException(ResultCode.CORE_NOT_IMPLEMENTED);
            }
            serve(found, call);
            services.requireReach(scope);
            ResultEnvelope.beginSuccess(
                            result, call.slot(), call.sequence(), laneDelayNs, scope.storeNs(), scope.effects())
                    .bytes(reply.array(), 0, reply.size());
            services.committer().commit(scope.transaction(), call.slot(), call.sequence(), result);
            return null;
        } catch (Throwable thrown) {
            errors.ofCall(found, thrown).write(result, call.slot(), call.sequence(), laneDelayNs, scope.storeNs());
            return thrown;
        } finally {
            endCall();
        }
    }

    /** As {@link #call}, for an event or a job. */
    public @Nullable Throwable event(ToWorker.RunEvent run, long laneDelayNs, EnvelopeWriter result) {
        String name = run.plugin() + "." + nameOf(run.event());
        scope.open(HandlerScope.Mode.BLOCKING, pidOf(run.event()), name);
        try {
            handlers.deliver(run.plugin(), run.event(), this);
            ResultEnvelope.beginSuccess(
                            result, run.slot(), run.sequence(), laneDelayNs, scope.storeNs(), scope.effects())
                    .bytes(NO_BODY);
            services.committer().commit(scope.transaction(), run.slot(), run.sequence(), result);
            return null;
        } catch (Throwable thrown) {
            errors.ofEvent(name, thrown).write(result, run.slot(), run.sequence(), laneDelayNs, scope.storeNs());
            return thrown;
        } finally {
            scope.close();
        }
    }

    /**
     * As {@link #call}, for a plugin's command. One that fails before its commit has a successful result that holds the
     * reason.
     */
    public @Nullable Throwable command(int slot, long sequence, Operation.Command command, EnvelopeWriter result) {
        String name = command.plugin() + " " + command.name();
        scope.open(HandlerScope.Mode.BLOCKING, 0, name);
        boolean committing = false;
        try {
            byte[] line = ControlProtocol.ok(handlers.command(command, this));
            if (line.length > MAX_COMMAND_REPLY_BYTES) {
                throw new CommandException("The result of " + name + " is over 15 MiB.");
            }
            ResultEnvelope.beginSuccess(result, slot, sequence, 0, scope.storeNs(), scope.effects())
                    .bytes(line);
            committing = true;
            services.committer().commit(scope.transaction(), slot, sequence, result);
            return null;
        } catch (Throwable thrown) {
            if (committing) {
                errors.ofEvent(name, thrown).write(result, slot, sequence, 0, scope.storeNs());
            } else {
                ResultEnvelope.beginSuccess(result, slot, sequence, 0, scope.storeNs(), List.of())
                        .bytes(ControlProtocol.error(errors.ofCommand(name, thrown)));
            }
            return thrown;
        } finally {
            scope.close();
        }
    }

    /** Looks for the result of a commit that its worker did not confirm. */
    public void recover(ToWorker.Recover request, EnvelopeWriter result) {
        try {
            byte[] stored = services.committer().recover(request.commit());
            ResultEnvelope.beginSuccess(result, request.slot(), request.sequence(), 0, 0, List.of())
                    .bytes(stored);
        } catch (RuntimeException e) {
            errors.ofEvent("The check of an unconfirmed commit", e)
                    .write(result, request.slot(), request.sequence(), 0, 0);
        }
    }

    /**
     * Runs a restartable method. If a wrapper or an interceptor has written to the store already, the method runs once
     * without restarts, since a rollback would lose that write.
     */
    void restartable(Task method) throws Exception {
        String group = Objects.requireNonNull(route).serialGroup();
        boolean shared = handlers.sharesGroup(route);
        if (!shared
                && (scope.restartable != null
                        || !scope.mayAsk()
                        || !scope.holdsOnly(clustered && group != null ? 1 : 0))) {
            method.run();
            return;
        }
        RestartableRun run = new RestartableRun(scope, services, group, shared);
        scope.restartable = run;
        try {
            run.run(method);
        } finally {
            scope.restartable = null;
        }
    }

    /** The running call as plugins see it, made only for those that ask. */
    ActiveCall activeCall() {
        if (activeCall == null) {
            activeCall = new ActiveCall(
                    services,
                    Objects.requireNonNull(route),
                    ApiViews.caller(Objects.requireNonNull(call).peer()),
                    reply.encoding(),
                    scope);
        }
        return activeCall;
    }

    private void serve(ServedMethod route, CallEnvelope call) throws Exception {
        if (call.endpoint() == Endpoint.HPP && !services.tickets().isSigned(call)) {
            throw new NexException(ResultCode.PYTHON_CORE_VALIDATION_ERROR, "the password signature is wrong");
        } else if (call.endpoint() == Endpoint.HPP) {
            services.admit(call.pid(), call.peer().address());
        }
        reply.reset(route.encoding(call.endpoint(), call.minorVersion()));
        if (!handlers.sharesGroup(route)) {
            if (call.sharesGroup() && scope.mayAsk()) {
                // The call has waited across a reload, after which its method needs the whole group.
                services.ask(new FrontQuery.EnterGroup(scope.slot(), false), QueryAnswer.Granted.class);
            }
            enterGroup(route.serialGroup());
        }
        if (TokenGate.isAdmitted(call)) {
            runFrom(0, route, call);
        } else {
            TokenGate.serve(call, services, () -> runFrom(0, route, call));
        }
        OverflowException.check("A reply", reply.size(), "limits.reply-size", maxReplyBytes);
    }

    /** Runs the interceptors from this index on, and within them the method. */
    private void runFrom(int index, ServedMethod route, CallEnvelope call) throws Exception {
        List<Interceptor> interceptors = handlers.interceptors();
        if (index == interceptors.size()) {
            route.handler().handle(this, call.array(), call.bodyOffset(), call.bodyLength(), reply);
            return;
        }
        ActiveCall active = activeCall();
        InterceptedCall rest = new InterceptedCall(() -> {
            active.scope();
            runFrom(index + 1, route, call);
        });
        interceptors.get(index).intercept(active, rest);
        rest.requireSucceeded();
    }

    /** Every node's front schedules every job, and the database picks the one whose run counts. */
    @Override
    public boolean claimJob(String name, Duration period) {
        if (clustered) {
            if (!services.environment().store().claim(name, period)) {
                return false;
            }
            scope.sql().lock("job:" + name);
        }
        return true;
    }

    @Override
    public void enterGroup(@Nullable String group) {
        GroupLocks.enter(services, scope, group);
    }

    private void endCall() {
        if (activeCall != null) {
            activeCall.end();
            activeCall = null;
        }
        if (reply.array().length > KEPT_REPLY_BYTES) {
            reply = new NexWriter(reply.encoding());
        }
        scope.close();
    }

    private static String nameOf(Event event) {
        return switch (event.type()) {
            case CONNECTED -> "onConnect";
            case CLOSED -> "onClose";
            case CONNECTIONS_LOST -> "onConnectionsLost";
            case DELIVERY -> "onDelivery";
            case LOBBY -> "onLobby";
            case JOB -> ((Event.Job) event).name();
        };
    }

    private static long pidOf(Event event) {
        if (event instanceof Event.Connected connected) {
            return connected.peer().pid();
        } else if (event instanceof Event.Closed closed) {
            return closed.entry().peer().pid();
        } else if (event instanceof Event.Lobby lobby) {
            return lobby.pid();
        }
        return event instanceof Event.DeliveryReport report ? report.pid() : 0;
    }
}
