package org.nexq.plugins.messaging;

import java.util.List;
import org.nexq.model.AnyData;
import org.nexq.model.Inline;
import org.nexq.model.Pid;
import org.nexq.model.U32;

/** The message as the server has completed it, and whom it was for. NexQ has no sandboxes. */
@Inline
public record DeliveryReply(AnyData message, List<@U32 Long> sandboxNodeIds, List<@Pid Long> participants) {}
