package com.example.chat;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.example.chat.ChatService.Line;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.nexq.testkit.TestPlayer;
import org.nexq.testkit.TestServer;

class ChatTest {
    @RegisterExtension
    final TestServer server = TestServer.of(new ChatPlugin());

    @Test
    void aRoomHearsAndRemembers() {
        TestPlayer ann = server.connect(1000);
        TestPlayer bob = server.connect(1001);
        ann.call("Chat.Join", "lobby");
        bob.call("Chat.Join", "lobby");

        ann.call("Chat.Say", "Hi");
        server.restartWorker();
        ann.disconnect();

        List<Line> heard =
                bob.takePushes().stream().map(push -> push.argument(Line.class)).toList();
        assertEquals(List.of(new Line(1000, "Hi"), new Line(1000, "(left)")), heard);
        assertEquals(
                List.of(new Line(1000, "Hi")), bob.call("Chat.Join", "lobby").asList(Line.class));
    }
}
