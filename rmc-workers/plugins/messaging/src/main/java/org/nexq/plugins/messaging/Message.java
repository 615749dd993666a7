package org.nexq.plugins.messaging;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.nexq.model.AnyData;
import org.nexq.model.DateTime;
import org.nexq.model.NexException;
import org.nexq.model.Pid;
import org.nexq.model.ResultCode;
import org.nexq.model.UserMessage;

/** A message as it is stored. Only its kind's body is used. */
record Message(
        long id,
        Mailbox mailbox,
        @Pid long sender,
        Instant received,
        Instant expires,
        long parentId,
        long flags,
        String subject,
        Kind kind,
        String text,
        byte[] data) {
    private static final int MAX_TEXT = 256;
    private static final int MAX_DATA = 512;

    enum Kind {
        EMPTY,
        TEXT,
        BINARY
    }

    static Message of(AnyData sent, long sender, Instant now, Duration maxLifetime) {
        Kind kind = switch (sent.name()) {
            case "UserMessage" -> Kind.EMPTY;
            case "TextMessage" -> Kind.TEXT;
            case "BinaryMessage" -> Kind.BINARY;
            default -> throw new NexException(ResultCode.CORE_INVALID_ARGUMENT, "the message is of an unknown type");
        };
        UserMessage header = sent.as(UserMessage.class);
        String text = kind == Kind.TEXT ? sent.as(UserMessage.TextMessage.class).text() : "";
        byte[] data =
                kind == Kind.BINARY ? sent.as(UserMessage.BinaryMessage.class).data() : new byte[0];
        if (data.length > MAX_DATA
                || Stream.of(text, header.subject())
                        .anyMatch(each -> each.codePointCount(0, each.length()) > MAX_TEXT)) {
            throw new NexException(
                    ResultCode.CORE_INVALID_ARGUMENT,
                    "a text or a subject has at most 256 characters, and data 512 bytes");
        }
        return new Message(
                0,
                new Mailbox(0, 0),
                sender,
                now,
                now.plusSeconds(Math.min(header.lifeTime(), maxLifetime.toSeconds())),
                header.parentId(),
                header.flags(),
                header.subject(),
                kind,
                text,
                data);
    }

    boolean isInstant() {
        return (flags & 1) != 0;
    }

    Message in(Mailbox newMailbox, long newId) {
        return new Message(newId, newMailbox, sender, received, expires, parentId, flags, subject, kind, text, data);
    }

    UserMessage header() {
        boolean toPlayer = mailbox.type() == UserMessage.Recipient.PLAYER;
        return new UserMessage(
                id,
                mailbox.id() & 0xFFFF_FFFFL,
                mailbox.type(),
                parentId,
                sender,
                DateTime.of(received),
                Duration.between(received, expires).toSeconds(),
                flags,
                subject,
                Long.toUnsignedString(sender),
                new UserMessage.Recipient(mailbox.type(), toPlayer ? mailbox.id() : 0, toPlayer ? 0 : mailbox.id()));
    }

    AnyData whole() {
        return AnyData.of(
                switch (kind) {
                    case EMPTY -> header();
                    case TEXT -> new UserMessage.TextMessage(header(), text);
                    case BINARY -> new UserMessage.BinaryMessage(header(), data);
                });
    }
}
