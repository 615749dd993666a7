package org.nexq.internal.launcher.inspect.decode;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.engine.call.MethodSignature;
import org.nexq.internal.engine.call.ServedMethod;
import org.nexq.internal.engine.setup.PluginHost;
import org.nexq.internal.envelope.Audience;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.launcher.inspect.trace.Exchange;
import org.nexq.internal.prudp.packet.Packet;
import org.nexq.internal.rmc.DeliveryClass;
import org.nexq.internal.rmc.RmcMessage;
import org.nexq.model.ResultCode;

/** Pairs the requests and replies of one captured connection. */
final class CapturedCalls {
    private static final int TICKET_GRANTING = 10;
    private static final int REQUEST_TICKET = 3;
    private static final int MAX_OPEN = 1024;
    private static final int CALL_OVERHEAD = 200;

    private record Open(Instant time, Exchange.Call call) {}

    private final CaptureDecoder capture;
    private final KnownGame game;
    private final Peer peer;
    private final RmcMessage message;
    private final Map<Integer, Open> open = new LinkedHashMap<>();
    private long heldBytes;

    CapturedCalls(CaptureDecoder capture, KnownGame game, Peer peer) {
        this.capture = capture;
        this.game = game;
        this.peer = peer;
        message = new RmcMessage(game.game());
    }

    void onMessage(Instant time, byte[] bytes, boolean fromClient) {
        if (!message.parse(bytes, 0, bytes.length)) {
            capture.count(CaptureDecoder.Loss.NOT_RMC);
        } else if (message.kind() == RmcMessage.Kind.REQUEST) {
            if (fromClient) {
                onCall(time);
            } else {
                onPush(time);
            }
        } else if (!fromClient) {
            end(
                    message.callId(),
                    time,
                    message.kind() == RmcMessage.Kind.ERROR
                            ? new Exchange.Failed(new ResultCode(message.errorCode()), "")
                            : new Exchange.Success(message.body(), List.of()));
        }
    }

    /** Reports the calls that have had no reply. */
    void finish() {
        List.copyOf(open.keySet()).forEach(this::abandon);
    }

    long heldBytes() {
        return heldBytes;
    }

    private void onCall(Instant time) {
        MethodSignature method = find(host -> host.routes().stream().map(ServedMethod::signature));
        Exchange.Call call = method == null
                ? new Exchange.Call(
                        game.name(), peer, message.protocol(), message.method(), sentName(), message.body(), 0)
                : new Exchange.Call(game.name(), peer, method.protocol(), method.method(), "", message.body(), 0);
        abandon(message.callId());
        open.put(message.callId(), new Open(time, call));
        heldBytes += call.body().length + CALL_OVERHEAD;
        if (method == null ? RmcMessage.isOneWay(call.protocol()) : method.oneWay()) {
            end(message.callId(), time, new Exchange.Success(Packet.NONE, List.of()));
        } else if (open.size() > MAX_OPEN) {
            abandon(open.keySet().iterator().next());
        }
    }

    private void onPush(Instant time) {
        MethodSignature method = find(host -> host.pushes().stream());
        byte[] body = message.body();
        Effect.Push push = new Effect.Push(
                peer.pid() == 0 ? new Audience.OneConnection(peer.connection()) : new Audience.Player(peer.pid()),
                method == null ? message.protocol() : method.protocol(),
                method == null ? message.method() : method.method(),
                method == null ? message.protocolName() : method.protocolName(),
                method == null ? message.methodName() : method.methodName(),
                body,
                game.game().hasStructureHeaders(peer.minorVersion()) ? body : null,
                DeliveryClass.RELIABLE,
                "",
                0);
        capture.report(new Exchange(
                time,
                Duration.ZERO,
                Duration.ZERO,
                null,
                new Exchange.Unprompted(game.name()),
                new Exchange.Success(Packet.NONE, List.of(push))));
    }

    private @Nullable MethodSignature find(Function<PluginHost, Stream<MethodSignature>> declared) {
        PluginHost host = capture.hostOf(game);
        String name = sentName();
        return host == null
                ? null
                : declared.apply(host)
                        .filter(each -> name.isEmpty()
                                ? each.protocol() == message.protocol() && each.method() == message.method()
                                : RmcMessage.plainName(each.protocolName(), each.methodName())
                                        .equalsIgnoreCase(name.replaceFirst("_V\\d+$", "")))
                        .findFirst()
                        .orElse(null);
    }

    private String sentName() {
        return message.methodName().isEmpty() ? "" : RmcMessage.plainName(message.protocolName(), message.methodName());
    }

    private void abandon(int callId) {
        Open unanswered = open.get(callId);
        if (unanswered != null) {
            end(callId, unanswered.time, new Exchange.Unanswered());
        }
    }

    private void end(int callId, Instant time, Exchange.Outcome outcome) {
        Open ended = open.remove(callId);
        if (ended == null) {
            return;
        }
        Exchange.Call call = ended.call;
        heldBytes -= call.body().length + CALL_OVERHEAD;
        if (call.protocol() == TICKET_GRANTING && outcome instanceof Exchange.Success success) {
            capture.keys.onReply(game, call.body(), success.body(), call.method() == REQUEST_TICKET);
        }
        capture.report(
                new Exchange(ended.time, Duration.ZERO, Duration.between(ended.time, time), null, call, outcome));
    }
}
