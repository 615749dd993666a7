package org.nexq.plugins.messagedelivery;

import java.util.List;
import org.nexq.api.Attribute;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Gatherings;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.Push;
import org.nexq.api.Setup;
import org.nexq.model.AnyData;
import org.nexq.model.Codec;
import org.nexq.model.DateTime;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.Pid;
import org.nexq.model.ResultCode;
import org.nexq.plugins.messagedelivery.UserMessage.Recipient;

/** Clients expect no answer in this protocol, so a refusal shows only in the metrics and the trace. */
@Protocol(id = MessageDelivery.PROTOCOL)
final class MessageDelivery {
    static final int PROTOCOL = 27;

    private static final int MAX_TARGETS = 300;
    private static final int MAX_BYTES = 16 * 1024;

    /** What a connection may send in ten seconds, so that one player cannot flood another. */
    private static final int ALLOWANCE_BYTES = 512 * 1024;

    private static final int LEAST_CHARGE_BYTES = 512;
    private static final Attribute<Sent> SENT = Attribute.of("message-delivery.sent", Sent.class);

    record Sent(long tenSeconds, int bytes) {}

    @Protocol(id = PROTOCOL, name = "MessageDelivery")
    interface Client {
        @Method(1)
        void deliverMessage(AnyData message);
    }

    private final Context context;
    private final Push<Client> clients;

    MessageDelivery(Setup setup) {
        this.context = setup.context();
        this.clients = setup.push(Client.class);
    }

    @Method(value = 1, oneWay = true)
    public void deliverMessage(Call call, AnyData message) {
        Recipient to = message.as(UserMessage.class).addressee();
        List<Long> targets = switch (to.type()) {
            case Recipient.PLAYER -> List.of(to.pid());
            case Recipient.GATHERING ->
                participants(to.gatheringId(), call.caller().pid());
            default -> throw new NexException(ResultCode.CORE_INVALID_ARGUMENT, "unknown type of recipient");
        };
        deliverMessageMultiTarget(call, targets, message);
    }

    @Method(value = 2, oneWay = true)
    public void deliverMessageMultiTarget(Call call, @Max(MAX_TARGETS) List<@Pid Long> targets, AnyData message) {
        int bytes = Codec.of(AnyData.class).encode(message, context.game().encoding(PROTOCOL, false)).length;
        if (bytes > MAX_BYTES) {
            throw new NexException(ResultCode.CORE_BUFFER_OVERFLOW);
        }
        charge(call, Math.max(bytes, LEAST_CHARGE_BYTES));
        DateTime now = DateTime.of(context.clock().instant());
        AnyData signed = decoded(message)
                .with(message.as(UserMessage.class).from(call.caller().pid(), now));
        targets.stream().distinct().forEach(pid -> clients.toPid(pid).deliverMessage(signed));
    }

    private void charge(Call call, int bytes) {
        long now = context.clock().millis() / 10_000;
        int total = bytes
                + call.session()
                        .get(SENT)
                        .filter(sent -> sent.tenSeconds() == now)
                        .map(Sent::bytes)
                        .orElse(0);
        if (total > ALLOWANCE_BYTES) {
            throw new NexException(ResultCode.RENDEZVOUS_LIMIT_EXCEEDED, "the sender is over 512 KiB in ten seconds");
        }
        call.sessions().set(call.caller().connectionId(), SENT, new Sent(now, total));
    }

    private List<Long> participants(long gatheringId, long sender) {
        List<Long> participants = context.hook(Gatherings.class)
                .orElseThrow(() -> new NexException(ResultCode.CORE_NOT_IMPLEMENTED, "no plugin supplies Gatherings"))
                .participantsOf(gatheringId);
        if (!participants.contains(sender)) {
            throw new NexException(ResultCode.RENDEZVOUS_NOT_PARTICIPATED_GATHERING);
        } else if (participants.size() > MAX_TARGETS) {
            throw new NexException(
                    ResultCode.RENDEZVOUS_LIMIT_EXCEEDED, "a message goes to at most " + MAX_TARGETS + " players");
        }
        return participants;
    }

    /** A known type is encoded anew for each recipient. A game's own type goes on as the bytes that it came as. */
    private static AnyData decoded(AnyData message) {
        return switch (message.name()) {
            case "TextMessage" -> AnyData.of(message.as(UserMessage.TextMessage.class));
            case "BinaryMessage" -> AnyData.of(message.as(UserMessage.BinaryMessage.class));
            case "UserMessage" -> AnyData.of(message.as(UserMessage.class));
            default -> message;
        };
    }
}
