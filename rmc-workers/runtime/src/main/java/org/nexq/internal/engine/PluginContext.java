package org.nexq.internal.engine;

import java.time.Clock;
import java.util.Optional;
import org.nexq.api.Context;
import org.nexq.api.Sessions;
import org.nexq.api.Tickets;
import org.nexq.api.store.Sql;
import org.nexq.model.Game;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@link Context} of one plugin. */
record PluginContext(String plugin, Facilities facilities) implements Context {
    @Override
    public Game game() {
        return facilities.environment().game();
    }

    @Override
    public Logger logger() {
        return LoggerFactory.getLogger("plugin." + plugin);
    }

    @Override
    public Clock clock() {
        return facilities.environment().clock();
    }

    @Override
    public Sessions sessions() {
        return facilities.sessions();
    }

    @Override
    public Sql sql() {
        Scope scope = Scope.current();
        if (scope == null) {
            throw new IllegalStateException("Outside a handler there is no transaction; use Context.atomically.");
        }
        return scope.sql();
    }

    @Override
    public Tickets tickets() {
        return facilities.tickets();
    }

    @Override
    public <T> Optional<T> hook(Class<T> hook) {
        return facilities.hook(hook);
    }

    @Override
    public void atomically(Runnable work) {
        facilities.atomically(work);
    }
}
