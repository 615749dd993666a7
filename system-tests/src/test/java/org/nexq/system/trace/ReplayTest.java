package org.nexq.system.trace;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.nexq.client.NexClient;
import org.nexq.model.ResultCode;
import org.nexq.plugins.matchmaking.MatchmakingPlugin;
import org.nexq.system.harness.RealServer;
import org.nexq.system.shares.LobbyCalls;
import org.nexq.testkit.Recording;
import org.nexq.testkit.TestServer;

class ReplayTest {
    @Test
    void aJoinFromBeforeACrashIsReplayedIntoTheLobbyThatAnotherPlayerMade() {
        try (RealServer server = RealServer.builder()
                .set("plugins=[auth, secure, matchmaking]")
                .allowErrors("The front")
                .start()) {
            try (NexClient host = server.login(0);
                    NexClient guest = server.login(1)) {
                long lobby = LobbyCalls.create(host, 1);
                LobbyCalls.join(guest, lobby);
                LobbyCalls.leave(guest, lobby);
                long front = server.frontPid();
                ProcessHandle.of(front).orElseThrow().destroyForcibly();
                server.awaitStatus(
                        "another front serves",
                        status ->
                                status.front().pid() != front && status.front().ready());
            }
            Path file = server.directory().resolve("lobby.jsonl");

            String text = server.nexq("trace", "--player", "10000,10001", "--save", file.toString())
                    .succeeds()
                    .out();

            assertThat(text).contains("Login(name=\"player0\")", "Login(name=\"player1\")");
            try (TestServer kit = TestServer.of(new MatchmakingPlugin()).game(server.game())) {
                assertThat(Recording.read(file).replay(kit))
                        .extracting(Recording.Answer::result)
                        .containsExactly(ResultCode.SUCCESS, ResultCode.SUCCESS, ResultCode.SUCCESS);
            }
        }
    }
}
