package org.nexq.plugins.messagedelivery;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Gatherings;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.Push;
import org.nexq.api.RateLimit;
import org.nexq.api.Setup;
import org.nexq.model.AnyData;
import org.nexq.model.Codec;
import org.nexq.model.DateTime;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.Pid;
import org.nexq.model.Raw;
import org.nexq.model.ResultCode;
import org.nexq.model.UserMessage;
import org.nexq.model.UserMessage.Recipient;

/** Clients expect no answer in this protocol, so a refusal shows only in the metrics and the trace. */
@Protocol(id = MessageDelivery.PROTOCOL)
final class MessageDelivery {
    static final int PROTOCOL = 27;

    private static final int MAX_TARGETS = 300;

    /** A message counts as its size in KiB, rounded up. */
    private static final int PACKET_BYTES = 1024;

    private static final Duration PERIOD = Duration.ofSeconds(10);

    /** A third of what a console can take in the period, so that one sender cannot fill a recipient's backlog. */
    private static final int PACKETS = 200;

    /** The same, but counted once for each recipient. It holds the largest message to the most targets. */
    private static final int PACKETS_TO_ALL = 6000;

    @Protocol(id = PROTOCOL, name = "MessageDelivery")
    interface Client {
        @Method(1)
        void deliverMessage(AnyData message);
    }

    private final Context context;
    private final Push<Client> clients;
    private final int maxBytes;
    private final RateLimit packets;
    private final RateLimit packetsToAll;

    MessageDelivery(Setup setup, int maxBytes) {
        this.context = setup.context();
        this.clients = setup.push(Client.class);
        this.maxBytes = maxBytes;
        this.packets = setup.rateLimit("packets", PACKETS, PERIOD);
        this.packetsToAll = setup.rateLimit("packets-to-all", PACKETS_TO_ALL, PERIOD);
    }

    @Method(value = 1, oneWay = true)
    void deliverMessage(Call call, AnyData message) {
        Recipient to = message.as(UserMessage.class).addressee();
        deliver(call, message, () -> switch (to.type()) {
            case Recipient.PLAYER -> List.of(to.pid());
            case Recipient.GATHERING ->
                participants(to.gatheringId(), call.caller().pid());
            default -> throw new NexException(ResultCode.CORE_INVALID_ARGUMENT, "unknown type of recipient");
        });
    }

    /** Serves method 1 for a game that waits for an answer to it. In this protocol only a method with a result gets one. */
    @Protocol(id = PROTOCOL, name = "MessageDelivery")
    record Answered(MessageDelivery service) {
        @Method(1)
        @Raw
        byte[] deliverMessage(Call call, AnyData message) {
            service.deliverMessage(call, message);
            return new byte[0];
        }

        @Method(value = 2, oneWay = true)
        void deliverMessageMultiTarget(Call call, @Max(MAX_TARGETS) List<@Pid Long> targets, AnyData message) {
            service.deliverMessageMultiTarget(call, targets, message);
        }
    }

    @Method(value = 2, oneWay = true)
    void deliverMessageMultiTarget(Call call, @Max(MAX_TARGETS) List<@Pid Long> targets, AnyData message) {
        deliver(call, message, () -> targets);
    }

    /** Finding the targets may need the store, so the sender is charged first. */
    private void deliver(Call call, AnyData message, Supplier<List<Long>> targets) {
        int bytes = Codec.of(AnyData.class).encode(message, context.game().encoding(PROTOCOL, false)).length;
        if (bytes > maxBytes) {
            throw new NexException(ResultCode.CORE_BUFFER_OVERFLOW, "a message has at most " + maxBytes + " bytes");
        }
        int packetsEach = (bytes + PACKET_BYTES - 1) / PACKET_BYTES;
        packets.acquire(call.caller(), packetsEach);
        List<Long> pids = targets.get().stream().distinct().toList();
        if (pids.size() > 1) {
            packetsToAll.acquire(call.caller(), packetsEach * pids.size());
        }
        DateTime now = DateTime.of(context.clock().instant());
        AnyData signed = decoded(message)
                .with(message.as(UserMessage.class).from(call.caller().pid(), now));
        pids.forEach(pid -> clients.toPid(pid).deliverMessage(signed));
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
