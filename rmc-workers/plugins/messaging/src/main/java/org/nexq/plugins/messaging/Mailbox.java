package org.nexq.plugins.messaging;

import java.util.List;
import org.nexq.api.Context;
import org.nexq.api.Gatherings;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;
import org.nexq.model.UserMessage;

/** A player's or a gathering's messages. */
record Mailbox(int type, long id) {
    static Mailbox of(UserMessage.Recipient recipient) {
        return switch (recipient.type()) {
            case UserMessage.Recipient.PLAYER -> new Mailbox(recipient.type(), recipient.pid());
            case UserMessage.Recipient.GATHERING -> new Mailbox(recipient.type(), recipient.gatheringId());
            default -> throw new NexException(ResultCode.CORE_INVALID_ARGUMENT, "unknown type of recipient");
        };
    }

    /** Returns the players who may read it. */
    List<Long> readers(Context context) {
        return type == UserMessage.Recipient.PLAYER
                ? List.of(id)
                : context.hook(Gatherings.class)
                        .map(hook -> hook.participantsOf(id))
                        .orElse(List.of());
    }
}
