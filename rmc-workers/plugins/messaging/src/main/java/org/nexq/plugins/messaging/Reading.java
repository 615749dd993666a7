package org.nexq.plugins.messaging;

import java.util.List;
import java.util.Optional;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.AnyData;
import org.nexq.model.Max;
import org.nexq.model.ResultRange;
import org.nexq.model.U32;
import org.nexq.model.UserMessage;

/** The methods for the caller's own mailbox, or that of a gathering they are in. Any other looks empty. */
@Protocol(id = MessagingPlugin.PROTOCOL, name = "Messaging", restartable = true)
record Reading(MessageTable messages) {
    @Method(2)
    @U32
    long getNumberOfMessages(Call call, MessageRecipient recipient) {
        return open(call, recipient).map(messages::count).orElse(0L);
    }

    @Method(3)
    List<UserMessage> getMessagesHeaders(Call call, MessageRecipient recipient, ResultRange range) {
        return page(call, recipient, range).stream().map(Message::header).toList();
    }

    @Method(4)
    List<AnyData> retrieveAllMessagesWithinRange(Call call, MessageRecipient recipient, ResultRange range) {
        return retrieve(call, page(call, recipient, range), false);
    }

    @Method(5)
    List<AnyData> retrieveMessages(
            Call call,
            MessageRecipient recipient,
            @Max(MessageTable.MAX_PAGE) List<@U32 Long> ids,
            boolean leaveOnServer) {
        return retrieve(
                call,
                open(call, recipient)
                        .map(mailbox -> messages.find(mailbox, ids))
                        .orElse(List.of()),
                leaveOnServer);
    }

    @Method(6)
    void deleteMessages(Call call, MessageRecipient recipient, @Max(MessageTable.MAX_PAGE) List<@U32 Long> ids) {
        retrieveMessages(call, recipient, ids, false);
    }

    @Method(7)
    @U32
    long deleteAllMessages(Call call, MessageRecipient recipient) {
        return open(call, recipient)
                .map(mailbox -> messages.clear(mailbox, call.caller().pid()))
                .orElse(0);
    }

    private List<Message> page(Call call, MessageRecipient recipient, ResultRange range) {
        return open(call, recipient)
                .map(mailbox -> messages.page(mailbox, range))
                .orElse(List.of());
    }

    private List<AnyData> retrieve(Call call, List<Message> found, boolean leaveOnServer) {
        if (!leaveOnServer) {
            messages.delete(found, call.caller().pid());
        }
        return found.stream().map(Message::whole).toList();
    }

    private Optional<Mailbox> open(Call call, MessageRecipient recipient) {
        return Optional.of(recipient.mailbox())
                .filter(mailbox -> mailbox.readers(messages.context())
                        .contains(call.caller().pid()));
    }
}
