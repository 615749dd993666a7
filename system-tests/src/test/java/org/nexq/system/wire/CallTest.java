package org.nexq.system.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.nexq.system.harness.Command;
import org.nexq.system.harness.PluginJar;
import org.nexq.system.harness.RealServer;

/** {@code nexq call}, against a server whose self-signed certificate it has to find. */
class CallTest {
    private static RealServer server;

    @BeforeAll
    static void start() {
        server = RealServer.builder()
                .set("game.preset=switch")
                .plugin("registry", PluginJar.of(Registry.class))
                .start();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void logsInCallsByNameAndPrintsJson() {
        Command call =
                call("registry.graft", "007", "{name: leaf, branches: []}").succeeds();

        assertThat(call.out()).isEqualToIgnoringWhitespace("""
                {"name": "007", "branches": [{"name": "leaf", "branches": []}]}""");
        assertThat(call.err()).isEmpty();
    }

    @Test
    @Tag("long")
    void callsByIdsWithRawBytes() {
        assertThat(call("96:3", "--hex", "03000000", "--user", "player2")
                        .succeeds()
                        .out())
                .isEqualTo("03000000000102\n");
    }

    @Test
    void aBrokenJarOnDiskGivesWayToTheServersOwnCopies() throws IOException {
        Path broken = Files.writeString(server.directory().resolve("plugins/broken.jar"), "not a jar");
        try {
            assertThat(call("Diagnostics.WhoAmI").succeeds().err())
                    .contains("broken.jar", "Using the server's own copies.");
        } finally {
            Files.delete(broken);
        }
    }

    @Test
    @Tag("long")
    void misspeltMethodGetsTheNearestOne() {
        assertThat(call("Registry.Graf").exitsWith(2).err())
                .isEqualTo("nexq: No plugin of the config serves Registry.Graf. Did you mean Registry.Graft?\n");
    }

    @Test
    @Tag("long")
    void wrongPasswordIsNamed() {
        assertThat(call("96:4", "--hex", "", "--password", "wrong").exitsWith(1).err())
                .startsWith("nexq: Cannot log in as player0: RendezVous::InvalidPassword")
                .hasLineCount(1);
    }

    private static Command call(String... arguments) {
        return server.nexqWithConfig("call", arguments);
    }
}
