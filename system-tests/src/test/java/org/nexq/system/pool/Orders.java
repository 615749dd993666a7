package org.nexq.system.pool;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.nexq.internal.control.ControlClient;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.launcher.supervisor.SupervisorStatus;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Sandbox;
import org.nexq.system.harness.Waiting;

/** Asks the supervisor directly, which is far cheaper than starting a command. */
final class Orders {
    private Orders() {}

    static void scale(RealServer server, int size) {
        ask(server, new ControlRequest.Scale("default", size), String.class);
    }

    static void reload(RealServer server) {
        ask(server, new ControlRequest.Reload(false), String.class);
    }

    static void restart(RealServer server) {
        ask(
                server,
                new ControlRequest.Restart(
                        false, Sandbox.HOME.resolve("bin/nexq").toString(), Map.of()),
                String.class);
    }

    static SupervisorStatus.Pool pool(RealServer server) {
        return ask(server, new ControlRequest.SupervisorStatus(), SupervisorStatus.class)
                .pools()
                .get(0);
    }

    private static <T> T ask(RealServer server, ControlRequest request, Class<T> replyType) {
        try (ControlClient supervisor = ControlClient.connect(server.state().controlSocket())) {
            return supervisor.ask(request, replyType, Waiting.PATIENCE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
