package org.nexq.plugins.messaging;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.Push;
import org.nexq.api.RateLimit;
import org.nexq.api.Setup;
import org.nexq.model.AnyData;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.Pid;
import org.nexq.model.ResultCode;
import org.nexq.model.UserMessage;

/** Stores a message, or pushes it if it is an instant one. The limits are the sender's, so nobody can fill another's mailbox. */
@Protocol(id = MessagingPlugin.PROTOCOL, name = "Messaging", restartable = true)
final class Sending {
    private static final int MAX_TARGETS = 300;
    private static final Duration PERIOD = Duration.ofSeconds(10);

    @Protocol(id = 27, name = "MessageDelivery")
    interface Client {
        @Method(1)
        void deliverMessage(AnyData message);
    }

    private final Context context;
    private final MessagingPlugin.Settings settings;
    private final MessageTable messages;
    private final Push<Client> clients;
    private final RateLimit calls;
    private final RateLimit pushed;
    private final RateLimit stored;

    Sending(Setup setup, MessagingPlugin.Settings settings, MessageTable messages) {
        context = setup.context();
        this.settings = settings;
        this.messages = messages;
        clients = setup.push(Client.class);
        calls = setup.rateLimit("calls", 100, PERIOD);
        pushed = setup.rateLimit("pushed", 3000, PERIOD);
        stored = setup.rateLimit("stored", 2 * MAX_TARGETS, Duration.ofMinutes(1));
    }

    @Method(1)
    DeliveryReply deliverMessage(Call call, AnyData message) {
        Mailbox mailbox = Mailbox.of(message.as(UserMessage.class).addressee());
        List<Long> readers = mailbox.readers(context);
        if (mailbox.type() == UserMessage.Recipient.GATHERING
                && !readers.contains(call.caller().pid())) {
            throw new NexException(ResultCode.RENDEZVOUS_NOT_PARTICIPATED_GATHERING);
        }
        return deliver(call, message, List.of(mailbox), readers);
    }

    @Method(8)
    DeliveryReply deliverMessageMultiTarget(Call call, @Max(MAX_TARGETS) List<@Pid Long> targets, AnyData message) {
        if (targets.isEmpty()) {
            throw new NexException(ResultCode.CORE_INVALID_ARGUMENT, "the message has no target");
        }
        List<Long> pids = targets.stream().distinct().toList();
        return deliver(
                call,
                message,
                pids.stream()
                        .map(pid -> new Mailbox(UserMessage.Recipient.PLAYER, pid))
                        .toList(),
                pids);
    }

    private DeliveryReply deliver(Call call, AnyData sent, List<Mailbox> mailboxes, List<Long> readers) {
        Message message = Message.of(sent, call.caller().pid(), context.clock().instant(), settings.maxLifetime());
        calls.acquire(call.caller());
        List<Message> copies;
        if (message.isInstant()) {
            pushed.acquire(call.caller(), readers.size());
            copies = mailboxes.stream().map(mailbox -> message.in(mailbox, 0)).toList();
            for (int i = 0; i < readers.size(); i++) {
                clients.toPid(readers.get(i))
                        .deliverMessage(
                                copies.get(Math.min(i, copies.size() - 1)).whole());
            }
        } else {
            stored.acquire(call.caller(), mailboxes.size());
            requireRoom(call, mailboxes);
            copies = mailboxes.stream()
                    .map(mailbox -> messages.add(message, mailbox))
                    .toList();
        }
        return new DeliveryReply(copies.get(0).whole(), List.of(), readers);
    }

    private void requireRoom(Call call, List<Mailbox> mailboxes) {
        long pid = call.caller().pid();
        call.sql().lock("messaging:" + pid);
        while (true) {
            Map<Mailbox, Long> sent = messages.countSent(pid);
            List<Mailbox> full = mailboxes.stream()
                    .filter(mailbox -> sent.getOrDefault(mailbox, 0L) >= settings.maxSentToOne())
                    .toList();
            if (full.isEmpty()
                    && sent.values().stream().mapToLong(count -> count).sum() + mailboxes.size()
                            <= settings.maxSent()) {
                return;
            }
            // No reader deletes what was sent to a gathering, and that gathering may be gone.
            List<Long> gatherings = (full.isEmpty() ? sent.keySet() : full)
                    .stream()
                            .filter(mailbox -> mailbox.type() == UserMessage.Recipient.GATHERING)
                            .map(Mailbox::id)
                            .toList();
            if (!messages.deleteOldest(pid, gatherings)) {
                throw new NexException(
                        ResultCode.RENDEZVOUS_LIMIT_EXCEEDED, "too many of the sender's messages are unread");
            }
        }
    }
}
