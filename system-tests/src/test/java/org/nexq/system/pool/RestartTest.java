package org.nexq.system.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.nexq.client.NexClient;
import org.nexq.internal.process.FileTrees;
import org.nexq.system.cluster.LedgerPlugin;
import org.nexq.system.harness.PluginJar;
import org.nexq.system.harness.Ports;
import org.nexq.system.harness.Processes;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Sandbox;
import org.nexq.system.harness.Waiting;

/** {@code nexq restart} under players who keep calling. The interop tests do the same with NintendoClients. */
class RestartTest {
    private static final List<String> STAGES =
            List.of("standby", "listeners", "asked", "paused", "connections", "loaded", "confirmed");

    @Test
    void aNewFrontThatDiesInTheHandoverCostsNobodyAnything() throws Exception {
        survives(List.of("connections", "confirmed"));
    }

    @Test
    @Tag("long")
    void soItIsAtEveryStage() throws Exception {
        survives(STAGES);
    }

    @Test
    void anUpgradeMovesEveryProcessToTheNewInstallationAndKeepsTopics() throws Exception {
        try (RealServer server = RealServer.builder()
                        .plugin("ledger", PluginJar.of(LedgerPlugin.class))
                        .start();
                NexClient listener = server.login(0);
                NexClient speaker = server.login(1)) {
            listener.call(LedgerPlugin.PROTOCOL, LedgerPlugin.SUBSCRIBE, new byte[0]);
            Path newer = upgrade(server, "newer");
            long front = server.frontPid();
            long worker = server.workerPids().get(0);
            assertThat(List.of(server.supervisor().pid(), front, worker))
                    .allSatisfy(pid -> assertThat(Files.readString(Path.of("/proc/" + pid + "/cmdline")))
                            .contains("-Dnexq.home=" + newer));

            // The upgraded supervisor knows how its inherited children end.
            server.allowErrors("Worker " + worker + " of pool default was ended by signal 9");
            ProcessHandle.of(worker).orElseThrow().destroyForcibly();
            server.awaitLog("was ended by signal 9");
            speaker.call(LedgerPlugin.PROTOCOL, LedgerPlugin.BROADCAST, new byte[] {3, 0, 0, 0, 0, 0, 0, 0});
            assertThat(listener.nextPush(Waiting.PATIENCE).body()).hasSize(4 + 3);
            assertThat(server.frontPid()).isEqualTo(front);
        }
    }

    @Test
    @Tag("long")
    void aSecondUpgradeWorksAndFreesTheOldInstallationWhileItsFrontStillHasAnUpload() throws Exception {
        try (RealServer server = RealServer.builder()
                        .plugins("auth", "secure", "datastore")
                        .set("listen.object-port=" + Ports.free())
                        .start();
                NexClient player = server.login(0)) {
            Path older = upgrade(server, "older");
            long oldFront = server.frontPid();
            HttpURLConnection upload = Uploaders.beginUpload(Uploaders.preparePost(player));

            upgrade(server, "newer");
            FileTrees.delete(older);

            assertThat(Processes.isRunning(oldFront)).isTrue();
            Uploaders.finishUpload(upload, new byte[Uploaders.FILE_BYTES]);
            Processes.awaitGone(oldFront);
            server.nexq("reload").succeeds();
            assertThat(player.isOpen()).isTrue();
        }
    }

    @Test
    @Tag("long")
    void aChangeThatNoFrontCanTakeOverStopsTheOldOneFirstAndBringsItBackIfThatFails() throws Exception {
        try (RealServer server =
                        RealServer.builder().allowErrors("The restart failed").start();
                NexClient player = server.login(0);
                ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String moved = "accounts: accounts.yaml\nstore: {url: 'jdbc:sqlite:other.db'}\n";
            server.sandbox().write("nexq.yaml", moved);
            assertThat(server.nexq("restart").exitsWith(1).err())
                    .contains("It would disconnect 1 player (store.url has changed).");
            assertThat(player.isOpen()).isTrue();

            server.sandbox().write("nexq.yaml", moved + "listen: {hpp-port: " + taken.getLocalPort() + "}");
            assertThat(server.nexq("restart", "--yes").exitsWith(1).err())
                    .contains("starting again", "listen.hpp-port");
            server.awaitStatus(
                    "the old generation is back", status -> status.front().ready());
            assertThat(player.isOpen()).isFalse();

            server.sandbox().write("nexq.yaml", moved);
            assertThat(server.nexq("reload").exitsWith(1).err()).contains("would stay behind in the old store");
            server.nexq("restart", "--yes").succeeds();
            server.login(0).close();
        }
    }

    /** Restarts from a copy of the installation, and returns that once the supervisor has followed. */
    private static Path upgrade(RealServer server, String name) {
        Path copy = server.directory().resolve(name);
        server.sandbox()
                .start(Map.of(), List.of("cp", "-r", Sandbox.HOME.toString(), copy.toString()))
                .succeeds();
        server.sandbox()
                .start(
                        Map.of("NEXQ_OPTIMIZE", "false"),
                        List.of(
                                copy + "/bin/nexq",
                                "restart",
                                "--dir",
                                server.state().toString()))
                .succeeds();
        server.awaitLog("The supervisor now runs version .* from " + copy);
        return copy;
    }

    private static void survives(List<String> stages) throws Exception {
        try (RealServer server = Crowd.server()
                        .allowErrors(
                                "The restart failed, and the old processes keep serving: The new front was ended by signal 9")
                        .start();
                Crowd crowd = new Crowd(server, 8)) {
            long front = server.frontPid();
            Crowd.Calling calling = Crowd.keepCalling(
                    crowd.clients,
                    1,
                    Duration.ofMillis(50),
                    (client, random) -> Attempt.send(client, Witness.SERIAL_SLEEP, random.nextInt(20)));
            for (String stage : stages) {
                server.sandbox()
                        .write(
                                "nexq.yaml",
                                "accounts: accounts.yaml\nfront: {jvm-options: [-Dnexq.takeover.kill-at=" + stage
                                        + "]}");
                assertThat(server.nexq("restart").exitsWith(1).err()).as(stage).contains("ended by signal 9");
                assertThat(server.frontPid()).isEqualTo(front);
                calling.awaitMore(20, "ok");
            }
            server.sandbox().write("nexq.yaml", "accounts: accounts.yaml\nlimits: {connections: 500}");
            assertThat(server.nexq("reload").succeeds().out()).startsWith("Restarted");
            assertThat(server.frontPid()).isNotEqualTo(front);
            calling.awaitMore(20, "ok");

            List<Attempt> attempts = calling.stop();
            assertThat(Crowd.tally(attempts)).containsOnlyKeys("ok");
            crowd.assertUndisturbed();
            assertThat(Run.of(server, attempts)).hasSameSizeAs(attempts);
        }
    }
}
