package org.nexq.internal.engine.call;

import java.time.Clock;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.nexq.api.Context;
import org.nexq.api.LobbyEvent;
import org.nexq.api.Sessions;
import org.nexq.api.Tickets;
import org.nexq.api.store.Sql;
import org.nexq.internal.envelope.Effect;
import org.nexq.model.Game;
import org.slf4j.Logger;

/** The {@link Context} of one plugin. */
public record PluginContext(String plugin, PluginServices services) implements Context {
    private static final int MAX_DETAILS = 1024;

    @Override
    public Game game() {
        return services.environment().game();
    }

    @Override
    public Logger logger() {
        return services.environment().gameConfig().logger("plugin." + plugin);
    }

    @Override
    public Clock clock() {
        return services.environment().clock();
    }

    @Override
    public Sessions sessions() {
        return services.sessions();
    }

    @Override
    public Sql sql() {
        HandlerScope scope = HandlerScope.current();
        if (scope == null) {
            throw new IllegalStateException("Outside a handler there is no transaction; use Context.atomically.");
        }
        return scope.sql();
    }

    @Override
    public Tickets tickets() {
        return services.tickets();
    }

    @Override
    public <T> Optional<T> hook(Class<T> hook) {
        return services.hook(hook);
    }

    @Override
    public void addHistory(long pid, String type, Map<String, String> details) {
        int length = details.entrySet().stream()
                .mapToInt(detail -> detail.getKey().length() + detail.getValue().length())
                .sum();
        if (!type.matches("[a-z][a-z0-9-]{0,39}") || length > MAX_DETAILS) {
            throw new IllegalArgumentException(
                    "A history entry's type has up to 40 lower-case letters, digits and hyphens, and its details "
                            + MAX_DETAILS + " characters.");
        }
        services.emit(new Effect.AddHistory(pid, plugin + "." + type, Map.copyOf(details)), length);
    }

    @Override
    public void announce(LobbyEvent.Kind kind, long lobbyId, long pid) {
        services.emit(new Effect.Announce(Objects.requireNonNull(kind), lobbyId, pid), 0);
    }

    @Override
    public void atomically(Runnable work) {
        services.atomically(work);
    }

    @Override
    public boolean enterPartition(long key) {
        RestartableRun run = RestartableRun.current();
        return run != null && run.enterPartition(key);
    }

    @Override
    public void enterAllPartitions() {
        RestartableRun run = RestartableRun.current();
        if (run != null) {
            run.enterAllPartitions();
        }
    }
}
