package org.nexq.examples.friends;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.nexq.examples.friends.FriendsService.Presence;
import org.nexq.model.NexException;
import org.nexq.testkit.TestPlayer;
import org.nexq.testkit.TestServer;

class FriendsTest {
    @RegisterExtension
    final TestServer server = TestServer.of(new FriendsPlugin()).set("game.preset", "friends");

    private TestPlayer ann;
    private TestPlayer bob;

    @BeforeEach
    void befriend() {
        ann = server.connect(1000);
        bob = server.connect(1001);
        ann.call("Friends.Add", 1001);
        bob.call("Friends.Add", 1000);
    }

    @Test
    void aFriendHearsEveryChange() {
        bob.call("Friends.SetStatus", "Racing");
        server.restartWorker();
        assertEquals(
                List.of(new Presence(1001, true, "Racing")),
                ann.call("Friends.List").asList(Presence.class));
        bob.disconnect();
        server.connect(1001);

        assertEquals(
                List.of(
                        new Presence(1001, true, "Racing"),
                        new Presence(1001, false, ""),
                        new Presence(1001, true, "")),
                heard(ann));
    }

    @Test
    void aLateCloseLeavesThePlayerOnline() {
        server.connect(1001);
        bob.disconnect();

        assertEquals(List.of(new Presence(1001, true, "")), heard(ann));
    }

    @Test
    void aOneSidedFriendSeesNothing() {
        bob.call("Friends.Remove", 1000);
        bob.call("Friends.SetStatus", "Hiding");

        assertEquals(List.of(), heard(ann));
        assertEquals(List.of(), ann.call("Friends.List").asList(Presence.class));
    }

    @Test
    void nobodyIsTheirOwnFriend() {
        assertThrows(NexException.class, () -> ann.call("Friends.Add", 1000));
    }

    @Test
    void aListHoldsAHundred() {
        for (int friend = 1; friend < 100; friend++) {
            ann.call("Friends.Add", friend);
        }
        assertThrows(NexException.class, () -> ann.call("Friends.Add", 100));
    }

    private static List<Presence> heard(TestPlayer player) {
        return player.takePushes().stream()
                .map(push -> push.argument(Presence.class))
                .toList();
    }
}
