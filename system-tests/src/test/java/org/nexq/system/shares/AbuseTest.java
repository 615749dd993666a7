package org.nexq.system.shares;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.nexq.system.harness.Parallel;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.ServerBuilder;

/**
 * 200 players stay connected beside each abusive client, and none of their calls fails. All limits are the defaults.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("long")
class AbuseTest {
    private RealServer server;
    private OrdinaryPlayers players;
    private Abuses abuses;

    Abuses.Size size() {
        return new Abuses.Size(Duration.ofSeconds(3), 50, 200, 200);
    }

    ServerBuilder builder() {
        return RealServer.builder();
    }

    @BeforeAll
    void start() {
        server = builder()
                .plugins("auth", "secure", "matchmaking", "ranking", "diagnostics")
                .accounts(size().accounts())
                .start();
        players = new OrdinaryPlayers(Parallel.map(OrdinaryPlayers.COUNT, 2, server::login));
        abuses = new Abuses(server, players, size());
        warmUp(players);
    }

    void warmUp(OrdinaryPlayers ordinary) {
        ordinary.awaitRound();
    }

    @AfterAll
    void stop() throws InterruptedException {
        try {
            players.stop();
        } finally {
            server.close();
        }
    }

    @Test
    void unfinishedMessages() throws Exception {
        playBeside("Unfinished messages", abuses::unfinishedMessages);
    }

    @Test
    void seatingStrangers() throws Exception {
        playBeside("Seating strangers", abuses::seatingStrangers);
    }

    @Test
    void handingLobbiesToStrangers() throws Exception {
        playBeside("Handing lobbies to strangers", abuses::handingLobbiesToStrangers);
    }

    @Test
    void joiningAndLeaving() throws Exception {
        playBeside("Joining and leaving", abuses::joiningAndLeaving);
    }

    @Test
    void costlyAutoMatch() throws Exception {
        playBeside("Costly auto-match", abuses::costlyAutoMatch);
    }

    @Test
    void changingManyScores() throws Exception {
        playBeside("Changing many scores", abuses::changingManyScores);
    }

    @Test
    void firstLogins() throws Exception {
        playBeside("First logins", abuses::firstLogins);
    }

    private void playBeside(String name, Callable<String> abuse) throws Exception {
        String outcome = abuse.call();
        players.awaitRound();
        System.out.printf(
                "%s: worst wait %d ms; %s%n", name, players.takeWorstWait().toMillis(), outcome);
        players.assertUndisturbed();
    }
}
