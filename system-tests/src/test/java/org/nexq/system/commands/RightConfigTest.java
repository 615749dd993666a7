package org.nexq.system.commands;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.nexq.client.NexClient;
import org.nexq.system.harness.Command;
import org.nexq.system.harness.Processes;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Sandbox;

/** No process of a server runs on another config, other accounts or another state than the operator meant. */
@Execution(CONCURRENT)
class RightConfigTest {
    private static final String CONFIG = "accounts: accounts.yaml\nsettings: {auth: {guest: '${GUESTS:-false}'}}\n";

    @Test
    void aWorkerStartedByHandHasTheServersConfigAndLeavesWithItsGeneration() {
        try (RealServer server = RealServer.builder().env("GUESTS", "true").prepare()) {
            server.sandbox().write("nexq.yaml", CONFIG);
            server.run();
            listAccounts(server, "second");
            server.nexq("reload").succeeds();
            server.sandbox().write("accounts.yaml", "not yet: [deployed");

            Command worker = workerElsewhere(server, "--set", "log.level=debug");
            server.awaitStatus("it has joined", status -> status.workers().size() == 2);
            server.nexq("scale", "0").succeeds();
            assertThat(server.workerPids()).containsExactly(worker.pid());
            server.connector().login("player0", "second").close();
            assertThatThrownBy(() -> server.connector().login("demo", "demo")).hasMessageContaining("InvalidUsername");
            assertThat(workerElsewhere(server, "--set", "settings.auth.guest=false")
                            .exitsWith(2)
                            .err())
                    .contains("differs from the server's in settings.auth.guest;");

            listAccounts(server, "third");
            server.nexq("reload").succeeds();

            assertThat(server.status().workers()).isEmpty();
            assertThat(worker.succeeds().err()).contains("A reload has replaced");
        }
    }

    @Test
    void aReloadPutsEveryChangeInForceOrNamesItAndKeepsNoOldPassword() throws IOException {
        try (RealServer server = RealServer.builder()
                .allowErrors("The reload failed", "The front was ended by signal 9", "The front has gone")
                .prepare()) {
            server.sandbox().write("nexq.yaml", CONFIG);
            server.run();
            assertThat(filesThatHold(server, "sesame-0")).isNotEmpty();

            server.sandbox().write("nexq.yaml", CONFIG + "limits: {connections: '${MOST:-5}'}\nprudp: {burst: 4}\n");
            assertThat(server.nexq("reload").succeeds().out()).startsWith("Restarted");
            server.awaitLog("Restarting for a change to prudp.burst, limits.connections");
            server.sandbox().write("nexq.yaml", CONFIG);
            List<String> reload = List.of(Sandbox.HOME.resolve("bin/nexq").toString(), "reload");
            assertThat(server.sandbox()
                            .start(Map.of("GUESTS", "true"), reload)
                            .exitsWith(1)
                            .err())
                    .contains("environment changes settings.auth.guest");

            server.sandbox().write("other.yaml", CONFIG);
            assertThat(server.nexq("reload", "--config", "other.yaml")
                            .exitsWith(2)
                            .err())
                    .contains("nexq.yaml", "other.yaml");

            server.sandbox().write("nexq.yaml", CONFIG);
            listAccounts(server, "second");
            server.nexq("reload").succeeds();
            assertThat(filesThatHold(server, "sesame-0")).isEmpty();

            long front = server.frontPid();
            assertThat(Processes.kill(front)).isTrue();
            server.awaitStatus(
                    "a new front serves",
                    status -> status.front().pid() != front && status.front().ready());
            server.connector().login("player0", "second").close();

            server.nexq("stop").succeeds();
            assertThat(filesThatHold(server, "second")).isEmpty();
            assertThat(server.nexq("trace").succeeds().out()).contains("Login(name=\"player0\")");
        }
    }

    @Test
    void aLoneFrontAndItsWorkerFindTheirStateAndConfigFromAnyFolder() throws IOException {
        try (RealServer server = RealServer.builder()
                .plugins("auth", "secure", "ranking")
                .set("store.url=jdbc:sqlite:scores.db")
                .prepare()) {
            Sandbox sandbox = server.sandbox();
            sandbox.write("nexq.yaml", "dir: run\naccounts: accounts.yaml\n");
            List<String> line = new ArrayList<>(List.of("front"));
            line.addAll(server.configArguments());
            Command front = sandbox.nexqIn("elsewhere", line.toArray(String[]::new));
            Command worker = workerElsewhere(server);
            front.awaitReady();

            server.login(0).close();
            assertThat(server.directory().resolve("scores.db")).exists();
            assertThat(server.directory().resolve("elsewhere")).isEmptyDirectory();
            sandbox.write("other.yaml", "accounts: accounts.yaml\ngame: {access-key: abcdef12}\n");
            assertThat(workerElsewhere(server, "--config", "../other.yaml")
                            .exitsWith(2)
                            .err())
                    .contains("game.access-key");

            sandbox.nexqIn("elsewhere", "stop", "--config", "../nexq.yaml").succeeds();
            worker.succeeds();
            assertThat(filesThatHold(server, "sesame-0")).isEmpty();

            sandbox.write("nexq.yaml", "accounts: accounts.yaml\n");
            line.set(0, "run");
            assertThat(sandbox.nexqIn("elsewhere", line.toArray(String[]::new))
                            .exitsWith(2)
                            .err())
                    .contains(server.state() + " has a server's state", "dir: run");
            sandbox.write("nexq.yaml", "dir: rnu\naccounts: accounts.yaml\n");
            assertThat(sandbox.nexqIn("elsewhere", line.toArray(String[]::new))
                            .exitsWith(2)
                            .err())
                    .contains("rnu would be new");
            assertThat(server.directory().resolve("elsewhere")).isEmptyDirectory();
        }
    }

    @Test
    @Tag("long")
    void halfAMillionAccountsLoadAtTheDefaultHeaps() {
        int count = 500_000;
        try (RealServer server = RealServer.builder().accounts(count).start();
                NexClient last = server.login(count - 1)) {
            assertThat(last.pid()).isEqualTo(RealServer.account(count - 1).pid());
        }
    }

    private static Command workerElsewhere(RealServer server, String... options) {
        Stream<String> line = Stream.of("worker", "--dir", server.state().toString());
        return server.sandbox()
                .nexqIn("elsewhere", Stream.concat(line, Stream.of(options)).toArray(String[]::new));
    }

    private static void listAccounts(RealServer server, String password) {
        server.sandbox().write("accounts.yaml", "- {pid: 10000, name: player0, password: " + password + "}\n");
    }

    /** The copies in the state directory that hold a text. */
    private static List<Path> filesThatHold(RealServer server, String text) throws IOException {
        Path root = server.state().root();
        List<Path> found = new ArrayList<>();
        for (Path copies : List.of(root.resolve("generations"), root.resolve("workers"))) {
            try (Stream<Path> tree = Files.exists(copies) ? Files.walk(copies) : Stream.empty()) {
                for (Path file : tree.filter(Files::isRegularFile).toList()) {
                    if (Files.readString(file, ISO_8859_1).contains(text)) {
                        found.add(file);
                    }
                }
            }
        }
        return found;
    }
}
