package org.nexq.plugins.messaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.nexq.model.AnyData;
import org.nexq.model.DateTime;
import org.nexq.model.UserMessage;
import org.nexq.testkit.TestPlayer;
import org.nexq.testkit.TestServer;

class MessagingPluginTest {
    @RegisterExtension
    final TestServer server = TestServer.of(new MessagingPlugin());

    private static void send(TestPlayer from, long to, long lifetime) {
        var header = new UserMessage(
                0, to, 1, 0, 0, DateTime.NEVER, lifetime, 0, "", "", new UserMessage.Recipient(0, 0, 0));
        from.call("DeliverMessage", AnyData.of(new UserMessage.TextMessage(header, "Hi")));
    }

    private static long waiting(TestPlayer player) {
        return player.call("GetNumberOfMessages", new MessageRecipient(player.pid(), 1, 0, 0))
                .as(Long.class);
    }

    @Test
    void aMessageLastsForItsLifetimeUpToTheLimit() {
        server.set("settings.messaging.max-lifetime", "5m");
        TestPlayer ann = server.connect(1000);
        send(ann, 1000, 10);
        send(ann, 1000, 0xFFFF_FFFFL);
        server.advance(Duration.ofSeconds(11));
        assertThat(waiting(ann)).isOne();
        server.advance(Duration.ofMinutes(6));
        assertThat(server.<Boolean>sql(
                        sql -> sql.query("SELECT 1 FROM messaging_messages").exists()))
                .isFalse();
    }

    @Test
    void aSenderWhoIsAtTheLimitLeavesRoomForOthers() {
        server.set("settings.messaging.max-sent", 2).set("settings.messaging.max-sent-to-one", 1);
        TestPlayer ann = server.connect(1000);
        TestPlayer cheat = server.connect(1001);
        send(cheat, 1000, 60);
        assertThatThrownBy(() -> send(cheat, 1000, 60)).hasMessageContaining("LimitExceeded");
        send(cheat, 1002, 60);
        assertThatThrownBy(() -> send(cheat, 1003, 60)).hasMessageContaining("LimitExceeded");
        send(server.connect(1002), 1000, 60);
        assertThat(waiting(ann)).isEqualTo(2);
    }
}
