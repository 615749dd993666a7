package org.nexq.system.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.nexq.api.Method;
import org.nexq.api.Plugin;
import org.nexq.api.Protocol;
import org.nexq.api.Setup;
import org.nexq.client.NexClient;
import org.nexq.model.Raw;
import org.nexq.system.harness.Command;
import org.nexq.system.harness.PluginJar;
import org.nexq.system.harness.Ports;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Waiting;

@Execution(ExecutionMode.CONCURRENT)
class DevTest {
    /** Answers with a resource of its jar. */
    @Protocol(id = 150)
    public static final class Edition implements Plugin {
        @Override
        public String name() {
            return "edition";
        }

        @Override
        public void setup(Setup setup) {
            setup.serve(this);
        }

        @Method(1)
        @Raw
        byte[] edition() throws IOException {
            try (InputStream in = getClass().getResourceAsStream("/edition.txt")) {
                return in.readAllBytes();
            }
        }
    }

    @Test
    void servesFromOneJvmTakesADebuggerAndReloadsWhenAJarChanges() throws IOException {
        try (RealServer server = RealServer.builder()
                .plugins("auth", "secure")
                .set("pools.slow.plugins=[diagnostics]")
                .plugin("edition", jar("first"))
                .allowErrors("The reload failed")
                .prepare()) {
            int debugPort = Ports.free();
            Command dev =
                    server.nexq("dev", "--debug", Integer.toString(debugPort)).awaitReady();
            assertThat(server.sandbox().processes())
                    .extracting(ProcessHandle::pid)
                    .containsExactly(dev.pid());
            assertADebuggerCanAttach(debugPort);

            try (NexClient ann = server.login(0)) {
                assertThat(edition(ann)).isEqualTo("first");
                assertThat(ann.call(96, 1, new byte[4]))
                        .as("an echo from the pooled plugin")
                        .hasSize(4);

                server.sandbox().write("plugins/edition.jar", "half a jar");
                assertThat(server.awaitLog("The reload failed")).contains("edition.jar");
                assertThat(edition(ann)).isEqualTo("first");

                server.deploy("edition", jar("second"));
                Waiting.until("the new jar serves", () -> edition(ann).equals("second"));
                server.awaitStatus(
                        "the old worker has left", status -> status.workers().size() == 1);

                server.nexq("stop").succeeds();
                dev.succeeds();
                Waiting.untilDisconnected(ann);
            }
        }
    }

    private static PluginJar jar(String edition) {
        return PluginJar.of(Edition.class, DevTest.class).with("edition.txt", edition);
    }

    private static String edition(NexClient client) {
        return new String(client.call(150, 1, new byte[0]), StandardCharsets.UTF_8);
    }

    private static void assertADebuggerCanAttach(int port) throws IOException {
        byte[] handshake = "JDWP-Handshake".getBytes(StandardCharsets.US_ASCII);
        try (Socket debugger = new Socket(InetAddress.getLoopbackAddress(), port)) {
            debugger.getOutputStream().write(handshake);
            assertThat(debugger.getInputStream().readNBytes(handshake.length)).isEqualTo(handshake);
        }
    }
}
