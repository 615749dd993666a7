package org.nexq.plugins.messagedelivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.nexq.api.Gatherings;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;
import org.nexq.model.AnyData;
import org.nexq.model.Base;
import org.nexq.model.DateTime;
import org.nexq.model.Game;
import org.nexq.model.Preset;
import org.nexq.model.UserMessage;
import org.nexq.model.UserMessage.Recipient;
import org.nexq.model.UserMessage.TextMessage;
import org.nexq.testkit.TestPlayer;
import org.nexq.testkit.TestServer;

class MessageDeliveryPluginTest {
    record Sticker(@Base UserMessage base, long picture) {}

    /** A gathering's id is its number of participants, whose pids run from 1000. */
    private static final class Lobby implements Plugin {
        @Override
        public String name() {
            return "lobby";
        }

        @Override
        public void setup(Setup setup) {
            setup.provide(
                    Gatherings.class,
                    size -> LongStream.range(1000, 1000 + size).boxed().toList());
        }
    }

    @RegisterExtension
    final TestServer server = TestServer.of(new MessageDeliveryPlugin(), new Lobby());

    private static UserMessage to(int type, long id) {
        return new UserMessage(1, id, type, 0, 7, DateTime.NEVER, 0, 0, "Hi", "forged", new Recipient(type, id, id));
    }

    private static AnyData text(int type, long id, String text) {
        return AnyData.of(new TextMessage(to(type, id), text));
    }

    private static List<AnyData> inbox(TestPlayer player) {
        return player.takePushes().stream()
                .map(push -> push.argument(AnyData.class))
                .toList();
    }

    @ParameterizedTest
    @EnumSource(names = {"WIIU", "SWITCH", "FRIENDS"})
    void aGamesOwnTypeIsForwardedWithOnlyItsSenderAndTimeChanged(Preset preset) {
        TestPlayer bob = server.game(Game.of(preset)).connect(1001);
        server.connect(1000).call("DeliverMessage", AnyData.of(new Sticker(to(Recipient.PLAYER, 1001), 42)));

        AnyData received = inbox(bob).get(0);
        assertThat(received.name()).isEqualTo("Sticker");
        assertThat(received.as(Sticker.class).picture()).isEqualTo(42);
        assertThat(received.as(UserMessage.class))
                .extracting(
                        UserMessage::sender, UserMessage::senderName, UserMessage::receptionTime, UserMessage::subject)
                .containsExactly(1000L, "1000", DateTime.of(server.clock().instant()), "Hi");
    }

    @Test
    void aKnownTypeArrivesInTheRecipientsEncoding() {
        TestPlayer withoutHeaders = server.player(1001).minorVersion(2).connect();
        server.connect(1000).call("DeliverMessage", text(Recipient.PLAYER, 1001, "hello"));
        assertThat(inbox(withoutHeaders).get(0).as(TextMessage.class).text()).isEqualTo("hello");
    }

    @Test
    void aGatheringHearsOnlyItsOwnParticipants() {
        TestPlayer ann = server.connect(1000);
        TestPlayer bob = server.connect(1001);
        TestPlayer eve = server.connect(1002);

        ann.call("DeliverMessage", text(Recipient.GATHERING, 2, "hello"));
        assertThatThrownBy(() -> eve.call("DeliverMessage", text(Recipient.GATHERING, 2, "psst")))
                .hasMessageContaining("NotParticipatedGathering");
        assertThat(List.of(ann, bob, eve))
                .extracting(player -> inbox(player).size())
                .containsExactly(1, 1, 0);
    }

    @Test
    void aGatheringHasTheSameLimitAsAListOfTargets() {
        TestPlayer ann = server.connect(1000);
        ann.call("DeliverMessage", text(Recipient.GATHERING, 300, "hello"));
        assertThatThrownBy(() -> ann.call("DeliverMessage", text(Recipient.GATHERING, 301, "hello")))
                .hasMessageContaining("LimitExceeded");
        assertThat(inbox(ann)).hasSize(1);
    }

    @Test
    void oversizedAndMisaddressedMessagesGoNowhere() {
        TestPlayer ann = server.connect(1000);
        assertThatThrownBy(() -> ann.call("DeliverMessage", text(Recipient.PLAYER, 1000, "x".repeat(4096))))
                .hasMessageContaining("BufferOverflow");
        assertThatThrownBy(() -> ann.call("DeliverMessage", text(3, 1000, ""))).hasMessageContaining("InvalidArgument");
        assertThat(inbox(ann)).isEmpty();
    }

    @Test
    void aGameWithLargerMessagesCanAllowThem() {
        TestPlayer ann =
                server.set("settings.message-delivery.max-bytes", 16384).connect(1000);
        ann.call("DeliverMessage", text(Recipient.GATHERING, 300, "x".repeat(16_000)));
        assertThat(inbox(ann)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"1, 200", "4000, 50"})
    void anAccountCannotFloodAnotherPlayerFromAnyNumberOfConnections(int length, int allowed) {
        TestPlayer bob = server.connect(1001);
        AnyData message = text(Recipient.PLAYER, 1001, "x".repeat(length));
        Runnable send = () -> server.connect(1000).call("DeliverMessage", message);
        for (int i = 0; i < allowed; i++) {
            send.run();
        }

        assertThatThrownBy(send::run).hasMessageContaining("LimitExceeded");
        server.connect(1002).call("DeliverMessage", message);
        server.advance(Duration.ofSeconds(10));
        send.run();

        assertThat(inbox(bob)).hasSize(allowed + 2);
    }

    @Test
    void aMessageToManyCountsForEachOfThem() {
        TestPlayer ann = server.connect(1000);
        Runnable send = () -> ann.call("DeliverMessage", text(Recipient.GATHERING, 300, "hello"));
        for (int i = 0; i < 20; i++) {
            send.run();
        }
        assertThatThrownBy(send::run).hasMessageContaining("LimitExceeded");
    }
}
