package org.nexq.internal.launcher.inspect.trace;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.netty.util.NetUtil;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.function.Function;
import org.nexq.internal.envelope.Audience;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.Peer;

/** One JSON object for an exchange, in ASCII, so that it is as safe in a terminal as in a pipe. */
record JsonFormat(Decoder decoder) implements Function<Exchange, String> {
    private static final JsonMapper JSON =
            JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    @Override
    public String apply(Exchange exchange) {
        ObjectNode node = JSON.createObjectNode().put("time", exchange.time().toString());
        if (!exchange.cause().game().isEmpty()) {
            node.put("game", exchange.cause().game());
        }
        addCause(node, exchange.cause());
        addOutcome(node, exchange);
        ArrayNode pushes = node.putArray("pushes");
        exchange.pushes().forEach(push -> addPush(pushes.addObject(), exchange, push));
        node.put("waited_us", exchange.waited().toNanos() / 1000)
                .put("duration_us", exchange.duration().toNanos() / 1000)
                .put("worker", exchange.workerPid());
        try {
            return JSON.writeValueAsString(node).replace("\u007f", "\\u007f");
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void addCause(ObjectNode node, Exchange.Cause cause) {
        if (cause instanceof Exchange.Call call) {
            addPeer(node.put("type", "call"), call.peer());
            node.put("protocol_id", call.protocol())
                    .put("method_id", call.method())
                    .put("method", decoder.name(call));
            node.set("parameters", decoder.parameters(call).json());
            addHex(node, "request_hex", call.body());
        } else if (cause instanceof Exchange.PluginEvent event) {
            node.put("type", "event").put("plugin", event.plugin()).put("event", TextFormat.event(event.event()));
            Peer peer = event.peer();
            if (peer != null) {
                addPeer(node, peer);
            } else if (event.event() instanceof Event.DeliveryReport report) {
                node.put("connection", Long.toString(report.connectionId()))
                        .set("pid", JsonValues.unsigned(report.pid()));
            }
        } else {
            node.put("type", "push");
        }
    }

    private void addOutcome(ObjectNode node, Exchange exchange) {
        if (exchange.outcome() instanceof Exchange.Success success) {
            node.put("outcome", "ok")
                    .set("result", decoder.reply(exchange, success).json());
            addHex(node, "reply_hex", success.body());
        } else if (exchange.outcome() instanceof Exchange.Failed failed) {
            node.put("outcome", "error").put("error", failed.error().name());
            node.put("detail", decoder.detail(exchange, failed));
        } else {
            node.put("outcome", exchange.outcome() instanceof Exchange.Running ? "running" : "unanswered");
        }
    }

    private void addPush(ObjectNode node, Exchange exchange, Effect.Push push) {
        if (push.audience() instanceof Audience.Player player) {
            node.set("pid", JsonValues.unsigned(player.pid()));
        } else if (push.audience() instanceof Audience.Topic topic) {
            node.put("topic", topic.name());
        } else if (push.audience() instanceof Audience.OneConnection one) {
            node.put("connection", Long.toString(one.connection()));
        }
        node.put("protocol_id", push.protocol()).put("method_id", push.method()).put("method", decoder.name(push));
        node.set("parameters", decoder.parameters(exchange, push).json());
    }

    private void addHex(ObjectNode node, String key, byte[] bytes) {
        if (decoder.reveals()) {
            node.put(key, HexFormat.of().formatHex(bytes));
        }
    }

    private static void addPeer(ObjectNode node, Peer peer) {
        node.set("pid", JsonValues.unsigned(peer.pid()));
        node.put("connection", Long.toString(peer.connection()))
                .put("endpoint", peer.endpoint().name().toLowerCase(Locale.ROOT))
                .put("address", NetUtil.toSocketAddressString(peer.address()));
    }
}
