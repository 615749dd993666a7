package org.nexq.plugins.messaging;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.nexq.api.Context;
import org.nexq.api.PlayerData;
import org.nexq.api.store.Migration;
import org.nexq.api.store.Sql;
import org.nexq.model.ResultRange;
import org.nexq.model.UserMessage;

/** The stored messages. One that has expired is gone for players at once, and from the table within minutes. */
record MessageTable(Context context) implements PlayerData {
    static final Migration SCHEMA = Migration.of(1, """
        CREATE TABLE messaging_messages (
            id ${id}, mailbox_type INTEGER NOT NULL, mailbox BIGINT NOT NULL, sender BIGINT NOT NULL, received BIGINT NOT NULL,
            expires BIGINT NOT NULL, parent_id BIGINT NOT NULL, flags BIGINT NOT NULL, subject TEXT NOT NULL, kind TEXT NOT NULL,
            body_text TEXT NOT NULL, body_data BYTEA NOT NULL);
        CREATE INDEX messaging_by_mailbox ON messaging_messages (mailbox, mailbox_type, id);
        CREATE INDEX messaging_by_sender ON messaging_messages (sender, mailbox, mailbox_type);
        CREATE INDEX messaging_by_expiry ON messaging_messages (expires);
        """);

    static final int MAX_PAGE = 100;

    private static final String COLUMNS =
            "mailbox_type, mailbox, sender, received, expires, parent_id, flags, subject, kind, body_text, body_data";
    private static final String SELECT = "SELECT id, " + COLUMNS + " FROM messaging_messages";
    private static final String IN_MAILBOX = " WHERE (mailbox, mailbox_type) = (?) AND expires > ?";
    /** A gathering's mailbox has other readers too. */
    private static final String DELETABLE = " AND (mailbox_type = " + UserMessage.Recipient.PLAYER + " OR sender = ?)";

    private static final int DELETIONS_PER_RUN = 5000;

    record Export(List<Message> sent, List<Message> received) {}

    Message add(Message message, Mailbox mailbox) {
        return message.in(
                mailbox,
                context.sql()
                        .query(
                                "INSERT INTO messaging_messages (" + COLUMNS + ") VALUES (?) RETURNING id",
                                List.of(
                                        mailbox.type(),
                                        mailbox.id(),
                                        message.sender(),
                                        message.received(),
                                        message.expires(),
                                        message.parentId(),
                                        message.flags(),
                                        message.subject(),
                                        message.kind(),
                                        message.text(),
                                        message.data()))
                        .one(long.class));
    }

    long count(Mailbox mailbox) {
        return context.sql()
                .readOnly()
                .query("SELECT count(*) FROM messaging_messages" + IN_MAILBOX, key(mailbox), now())
                .one(long.class);
    }

    /** Counts a sender's messages in each mailbox that has any. */
    Map<Mailbox, Long> countSent(long sender) {
        record Count(Mailbox mailbox, long messages) {}
        return context
                .sql()
                .query(
                        "SELECT mailbox_type, mailbox, count(*) FROM messaging_messages WHERE sender = ? AND expires > ? GROUP BY mailbox, mailbox_type",
                        sender,
                        now())
                .list(Count.class)
                .stream()
                .collect(Collectors.toMap(Count::mailbox, Count::messages));
    }

    /** Oldest first. */
    List<Message> page(Mailbox mailbox, ResultRange range) {
        return context.sql()
                .readOnly()
                .query(
                        SELECT + IN_MAILBOX + " ORDER BY id LIMIT ? OFFSET ?",
                        key(mailbox),
                        now(),
                        Math.min(range.size(), MAX_PAGE),
                        range.offset())
                .list(Message.class);
    }

    List<Message> find(Mailbox mailbox, List<Long> ids) {
        return context.sql()
                .readOnly()
                .query(SELECT + IN_MAILBOX + " AND id IN (?) ORDER BY id", key(mailbox), now(), ids)
                .list(Message.class);
    }

    void delete(List<Message> messages, long reader) {
        if (!messages.isEmpty()) {
            context.sql()
                    .update(
                            "DELETE FROM messaging_messages WHERE id IN (?)" + DELETABLE,
                            messages.stream().map(Message::id).toList(),
                            reader);
        }
    }

    int clear(Mailbox mailbox, long reader) {
        return context.sql()
                .update("DELETE FROM messaging_messages" + IN_MAILBOX + DELETABLE, key(mailbox), now(), reader);
    }

    /** Deletes a sender's oldest message among these mailboxes of gatherings, and returns whether there was one. */
    boolean deleteOldest(long sender, List<Long> gatherings) {
        return context.sql()
                        .update(
                                "DELETE FROM messaging_messages WHERE id = (SELECT min(id) FROM messaging_messages WHERE sender = ? AND mailbox_type = ? AND mailbox IN (?) AND expires > ?)",
                                sender,
                                UserMessage.Recipient.GATHERING,
                                gatherings,
                                now())
                > 0;
    }

    void deleteExpired() {
        List<Long> ids = context.sql()
                .readOnly()
                .query("SELECT id FROM messaging_messages WHERE expires <= ? LIMIT ?", now(), DELETIONS_PER_RUN)
                .list(Long.class);
        if (!ids.isEmpty()) {
            context.sql().update("DELETE FROM messaging_messages WHERE id IN (?)", ids);
        }
    }

    @Override
    public Export export(long pid) {
        Sql sql = context.sql().readOnly();
        return new Export(
                sql.query(SELECT + " WHERE sender = ? ORDER BY id", pid).list(Message.class),
                sql.query(
                                SELECT + " WHERE mailbox = ? AND mailbox_type = ? ORDER BY id",
                                pid,
                                UserMessage.Recipient.PLAYER)
                        .list(Message.class));
    }

    @Override
    public boolean erase(long pid) {
        context.sql()
                .update(
                        "DELETE FROM messaging_messages WHERE sender = ? OR (mailbox = ? AND mailbox_type = ?)",
                        pid,
                        pid,
                        UserMessage.Recipient.PLAYER);
        return false;
    }

    private static List<Number> key(Mailbox mailbox) {
        return List.of(mailbox.id(), mailbox.type());
    }

    private Instant now() {
        return context.clock().instant();
    }
}
