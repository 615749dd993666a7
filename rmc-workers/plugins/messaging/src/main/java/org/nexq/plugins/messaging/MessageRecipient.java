package org.nexq.plugins.messaging;

import org.nexq.model.Before;
import org.nexq.model.Pid;
import org.nexq.model.Since;
import org.nexq.model.U32;
import org.nexq.model.UserMessage;

/** Names a mailbox in a request. NEX 4 split the id in two, and put the type first. */
public record MessageRecipient(
        @Before("4.0") @U32 long id,
        int type,
        @Since("4.0") @Pid long pid,
        @Since("4.0") @U32 long gatheringId) {
    Mailbox mailbox() {
        return Mailbox.of(
                id == 0 ? new UserMessage.Recipient(type, pid, gatheringId) : new UserMessage.Recipient(type, id, id));
    }
}
