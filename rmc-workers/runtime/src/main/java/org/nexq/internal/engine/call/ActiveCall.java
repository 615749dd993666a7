package org.nexq.internal.engine.call;

import org.jspecify.annotations.Nullable;
import org.nexq.api.Call;
import org.nexq.api.Caller;
import org.nexq.api.Session;
import org.nexq.api.Sessions;
import org.nexq.api.store.Sql;
import org.nexq.model.Encoding;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/** A handler's {@link Call}. It is never reused, so a plugin that keeps one cannot reach another player's call. */
final class ActiveCall implements Call {
    private final PluginServices services;
    private final ServedMethod route;
    private final Caller caller;
    private final Encoding encoding;
    private volatile @Nullable HandlerScope scope;

    ActiveCall(PluginServices services, ServedMethod route, Caller caller, Encoding encoding, HandlerScope scope) {
        this.services = services;
        this.route = route;
        this.caller = caller;
        this.encoding = encoding;
        this.scope = scope;
    }

    void end() {
        scope = null;
    }

    @Override
    public Caller caller() {
        return caller;
    }

    @Override
    public int protocolId() {
        return route.signature().protocol();
    }

    @Override
    public int methodId() {
        return route.signature().method();
    }

    @Override
    public String name() {
        return route.name();
    }

    @Override
    public Encoding encoding() {
        return encoding;
    }

    @Override
    public Session session() {
        return sessions()
                .byConnection(caller.connectionId())
                .orElseThrow(() -> new NexException(ResultCode.CORE_OPERATION_ABORTED, "the caller has no connection"));
    }

    @Override
    public Sessions sessions() {
        return services.sessions();
    }

    @Override
    public Sql sql() {
        return scope().sql();
    }

    HandlerScope scope() {
        HandlerScope own = scope;
        if (own == null || own != HandlerScope.current()) {
            throw new IllegalStateException("A call's transaction belongs to its handler's thread, until it returns.");
        }
        return own;
    }

    @Override
    public String toString() {
        return name() + " by " + caller;
    }
}
