package com.example.chat;

import org.nexq.api.Plugin;
import org.nexq.api.Setup;
import org.nexq.api.store.Migration;

public final class ChatPlugin implements Plugin {
    public record Settings(int history) {}

    @Override
    public String name() {
        return "chat";
    }

    @Override
    public void setup(Setup setup) {
        Settings settings = setup.settings(new Settings(20));
        setup.migrations(Migration.of(1, """
                CREATE TABLE chat_lines (id ${id}, room TEXT NOT NULL, author BIGINT NOT NULL, text TEXT NOT NULL);
                CREATE INDEX chat_lines_by_room ON chat_lines (room, id);
                """));
        ChatService chat = new ChatService(setup.push(ChatService.ChatEvents.class), settings.history());
        setup.serve(chat);
        setup.onClose(chat::leave);
    }
}
