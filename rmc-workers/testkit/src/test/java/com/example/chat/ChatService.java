package com.example.chat;

import java.util.List;
import org.nexq.api.Attribute;
import org.nexq.api.Call;
import org.nexq.api.Closed;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.Push;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.Pid;
import org.nexq.model.ResultCode;

@Protocol(id = 151, name = "Chat")
public final class ChatService {
    public record Line(@Pid long author, String text) {}

    /** What the server sends to players. */
    @Protocol(id = 152)
    public interface ChatEvents {
        @Method(1)
        void said(Line line);
    }

    private static final Attribute<String> ROOM = Attribute.of("chat.room", String.class);

    private final Push<ChatEvents> events;
    private final int history;

    ChatService(Push<ChatEvents> events, int history) {
        this.events = events;
        this.history = history;
    }

    @Method(1)
    public List<Line> join(Call call, @Max(32) String room) {
        long connection = call.caller().connectionId();
        call.session().get(ROOM).ifPresent(old -> call.sessions().unsubscribe(connection, "chat." + old));
        call.sessions().set(connection, ROOM, room);
        call.sessions().subscribe(connection, "chat." + room);
        String latest = "SELECT author, text FROM chat_lines WHERE room = ? ORDER BY id DESC LIMIT ?";
        return call.sql().readOnly().query(latest, room, history).list(Line.class);
    }

    @Method(2)
    public void say(Call call, @Max(200) String text) {
        String room = call.session().get(ROOM).orElseThrow(() -> new NexException(ResultCode.CORE_ACCESS_DENIED));
        long author = call.caller().pid();
        call.sql().update("INSERT INTO chat_lines (room, author, text) VALUES (?, ?, ?)", room, author, text);
        events.toTopic("chat." + room).said(new Line(author, text));
    }

    void leave(Closed closed) {
        Line goodbye = new Line(closed.session().pid(), "(left)");
        closed.session()
                .get(ROOM)
                .ifPresent(room -> events.toTopic("chat." + room).said(goodbye));
    }
}
