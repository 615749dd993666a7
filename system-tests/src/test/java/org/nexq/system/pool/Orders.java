package org.nexq.system.pool;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.nexq.internal.control.ControlClient;
import org.nexq.internal.launcher.supervisor.Overview;
import org.nexq.internal.launcher.supervisor.Request;
import org.nexq.system.harness.TestServer;
import org.nexq.system.harness.Waiting;

/** Asks the supervisor directly, which is far cheaper than starting a command. */
final class Orders {
    private Orders() {}

    static void scale(TestServer server, int size) {
        ask(server, new Request.Scale("default", size), String.class);
    }

    static void reload(TestServer server) {
        ask(server, new Request.Reload(), String.class);
    }

    static Overview.Pool pool(TestServer server) {
        return ask(server, new Request.Status(), Overview.class).pools().get(0);
    }

    private static <T> T ask(TestServer server, Request request, Class<T> replyType) {
        try (ControlClient supervisor = ControlClient.connect(server.state().controlSocket())) {
            return supervisor.ask(request, replyType, Waiting.PATIENCE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
