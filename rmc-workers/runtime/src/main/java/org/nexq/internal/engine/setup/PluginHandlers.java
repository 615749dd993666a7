package org.nexq.internal.engine.setup;

import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Closed;
import org.nexq.api.ConnectionsLost;
import org.nexq.api.Delivery;
import org.nexq.api.Handlers;
import org.nexq.api.Listener;
import org.nexq.api.LobbyEvent;
import org.nexq.api.Next;
import org.nexq.api.PlayerData;
import org.nexq.api.Session;
import org.nexq.api.SetupException;
import org.nexq.api.Task;
import org.nexq.internal.engine.call.ApiViews;
import org.nexq.internal.engine.call.Handler;
import org.nexq.internal.engine.call.MethodSignature;
import org.nexq.internal.engine.call.PluginServices;
import org.nexq.internal.engine.command.CommandJson;
import org.nexq.internal.engine.command.CommandSignature;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.Operation;

/** Checks and records the handlers that a plugin declares in one serial group, or in none. */
sealed class PluginHandlers implements Handlers permits PluginSetup {
    private final Declarations declarations;
    private final PluginServices services;
    private final @Nullable String serialGroup;

    PluginHandlers(Declarations declarations, PluginServices services, @Nullable String serialGroup) {
        this.declarations = declarations;
        this.services = services;
        this.serialGroup = serialGroup;
    }

    @Override
    public void serve(Object service) {
        declare().served.addAll(handlersOf(service, false));
    }

    @Override
    public void replace(Object service) {
        declare().replacements.addAll(handlersOf(service, false));
    }

    @Override
    public void wrap(Object service) {
        if (serialGroup != null) {
            throw new SetupException("A wrapper runs in the serial group of what it wraps, and cannot name its own.");
        }
        declare().wrappers.addAll(handlersOf(service, true));
    }

    @Override
    public void commands(Object commands) {
        for (CommandSignature command : CommandSignature.allOf(commands.getClass())) {
            addCommand(command.name(), command.usage(), command.help(), words -> command.run(commands, words));
        }
    }

    @Override
    public void playerData(PlayerData data) {
        if (declare().commands.containsKey(Operation.Command.EXPORT)) {
            throw new SetupException("It declares its player data twice.");
        }
        addCommand(
                Operation.Command.EXPORT,
                "",
                "",
                pid -> CommandJson.of(data.export(Long.parseUnsignedLong(pid.get(0)))));
        addCommand(
                Operation.Command.ERASE, "", "", pid -> CommandJson.of(data.erase(Long.parseUnsignedLong(pid.get(0)))));
    }

    @Override
    public void onLobby(Listener<LobbyEvent> listener) {
        listen(Event.Type.LOBBY, listener, LobbyEvent.class::cast);
    }

    @Override
    public void onConnect(Listener<Session> listener) {
        listen(
                Event.Type.CONNECTED,
                listener,
                event -> ApiViews.connected((Event.Connected) event, services.attributes()));
    }

    @Override
    public void onClose(Listener<Closed> listener) {
        listen(Event.Type.CLOSED, listener, event -> ApiViews.closed((Event.Closed) event, services.attributes()));
    }

    @Override
    public void onDelivery(Listener<Delivery> listener) {
        listen(Event.Type.DELIVERY, listener, Delivery.class::cast);
    }

    @Override
    public void onConnectionsLost(Listener<ConnectionsLost> listener) {
        listen(Event.Type.CONNECTIONS_LOST, listener, ConnectionsLost.class::cast);
    }

    @Override
    public void every(Duration period, String name, Task job) {
        if (period.toMillis() < 1) {
            throw new SetupException("The job " + name + " needs a period of at least a millisecond.");
        }
        if (declare().jobs.put(name, new Declarations.Job(period, serialGroup, Objects.requireNonNull(job))) != null) {
            throw new SetupException("Two jobs are named " + name + ".");
        }
    }

    /** Returns the declarations to add to, while that is still allowed. */
    final Declarations declare() {
        if (services.isAssembled()) {
            throw new IllegalStateException("A Setup is valid only during Plugin.setup; keep its context() instead.");
        }
        return declarations;
    }

    private void addCommand(String name, String usage, String help, Declarations.DeclaredCommand.Body body) {
        if (declare().commands.put(name, new Declarations.DeclaredCommand(usage, help, serialGroup, body)) != null) {
            throw new SetupException("Two commands are named " + name + ".");
        }
    }

    private <E> void listen(Event.Type type, Listener<E> listener, Function<Event, E> view) {
        Objects.requireNonNull(listener);
        List<Listener<Event>> all = new ArrayList<>();
        String group = serialGroup;
        Declarations.Listeners earlier = declare().listeners.get(type);
        if (earlier != null) {
            all.addAll(earlier.all());
            if (group == null) {
                group = earlier.serialGroup();
            } else if (earlier.serialGroup() != null && !group.equals(earlier.serialGroup())) {
                throw new SetupException("A plugin's listeners for one kind of event run together, so they cannot be in"
                        + " both of the serial groups " + earlier.serialGroup() + " and " + group + ".");
            }
        }
        all.add(event -> listener.on(view.apply(event)));
        declarations.listeners.put(type, new Declarations.Listeners(group, all));
    }

    private List<Handler> handlersOf(Object service, boolean wrapper) {
        if (service instanceof Class<?> type) {
            throw new SetupException(
                    "A service is an instance: pass new " + type.getSimpleName() + "(), not its class.");
        }
        List<Handler> handlers = new ArrayList<>();
        for (MethodSignature signature : MethodSignature.allOf(service.getClass())) {
            checkNext(signature, wrapper);
            if (signature.partitioned() && !wrapper && serialGroup == null) {
                throw new SetupException(
                        signature.place() + " is partitioned, so it must be served in a serial group.");
            }
            signature.source().setAccessible(true);
            handlers.add(new Handler(declarations.name, service, signature, serialGroup, null));
        }
        return handlers;
    }

    private static void checkNext(MethodSignature signature, boolean wrapper) {
        int index = signature.supplied().indexOf(Next.class);
        if (wrapper != index >= 0) {
            throw new SetupException(signature.place()
                    + (wrapper
                            ? " wraps a method, so it must take a Next."
                            : " takes a Next, so it must be given to wrap."));
        }
        if (wrapper && signature.source().getGenericParameterTypes()[index] instanceof ParameterizedType next) {
            Type returned = signature.source().getGenericReturnType();
            Type expected = returned instanceof Class<?> plain
                    ? MethodType.methodType(plain).wrap().returnType()
                    : returned;
            if (!next.getActualTypeArguments()[0].equals(expected)) {
                throw new SetupException(signature.place() + " must take a Next<" + expected.getTypeName()
                        + ">, since that is what it returns.");
            }
        }
    }
}
