package org.nexq.internal.launcher.inspect.trace;

import java.time.Duration;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.function.Function;
import org.nexq.internal.envelope.Audience;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.log.Printable;

/** One line for an exchange, and an indented one for each of its pushes. */
record TextFormat(Decoder decoder) implements Function<Exchange, String> {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS").withZone(ZoneId.systemDefault());

    @Override
    public String apply(Exchange exchange) {
        String line = String.format(
                Locale.ROOT,
                "%s %s -> %s [%s]",
                TIME.format(exchange.time()),
                (exchange.cause().game().isEmpty() ? "" : exchange.cause().game() + " ") + cause(exchange),
                outcome(exchange),
                timing(exchange));
        StringBuilder text = new StringBuilder(Printable.of(line));
        if (exchange.cause() instanceof Exchange.Call call) {
            addHex(text, "request", call.body());
        }
        if (exchange.outcome() instanceof Exchange.Success success) {
            addHex(text, "reply", success.body());
        }
        for (Effect.Push push : exchange.pushes()) {
            String what =
                    decoder.name(push) + decoder.parameters(exchange, push).text();
            text.append("\n    ").append(Printable.of("push to " + audience(push.audience()) + ": " + what));
        }
        return text.toString();
    }

    private void addHex(StringBuilder text, String label, byte[] bytes) {
        if (decoder.reveals() && bytes.length > 0) {
            text.append("\n    ")
                    .append(label)
                    .append(": ")
                    .append(HexFormat.of().formatHex(bytes));
        }
    }

    private static String timing(Exchange exchange) {
        return milliseconds(exchange.duration())
                + (exchange.waited().toMillis() > 0 ? " after waiting " + milliseconds(exchange.waited()) : "")
                + (exchange.workerPid() == null ? "" : ", worker " + exchange.workerPid());
    }

    private static String milliseconds(Duration time) {
        return String.format(Locale.ROOT, "%.1f ms", time.toNanos() / 1e6);
    }

    private String cause(Exchange exchange) {
        Exchange.Cause cause = exchange.cause();
        if (cause instanceof Exchange.Call call) {
            return who(call.peer()) + " " + decoder.name(call)
                    + decoder.parameters(call).text();
        }
        if (cause instanceof Exchange.PluginEvent event) {
            Peer peer = event.peer();
            return (peer == null ? "" : who(peer) + " ") + "event " + event.plugin() + ": " + event(event.event());
        }
        return exchange.workerPid() == null ? "the server" : "a plugin's own thread";
    }

    private String outcome(Exchange exchange) {
        if (exchange.outcome() instanceof Exchange.Failed failed) {
            return failed.error().name() + (failed.detail().isEmpty() ? "" : ": " + decoder.detail(exchange, failed));
        }
        if (exchange.outcome() instanceof Exchange.Success success) {
            return decoder.reply(exchange, success).text();
        }
        return exchange.outcome() instanceof Exchange.Running ? "still running" : "no reply";
    }

    private static String who(Peer peer) {
        return peer.pid() != 0
                ? "player " + Long.toUnsignedString(peer.pid())
                : "from " + peer.address().getAddress().getHostAddress();
    }

    static String event(Event event) {
        if (event instanceof Event.Closed closed) {
            return "closed, " + closed.reason().name().toLowerCase(Locale.ROOT).replace('_', ' ');
        } else if (event instanceof Event.DeliveryReport report) {
            return "push " + report.token() + (report.acknowledged() ? " acknowledged" : " lost");
        } else if (event instanceof Event.Job job) {
            return "job " + job.name();
        }
        return event instanceof Event.Connected ? "connected" : "connections lost";
    }

    private static String audience(Audience audience) {
        if (audience instanceof Audience.Player player) {
            return "player " + Long.toUnsignedString(player.pid());
        }
        return audience instanceof Audience.Topic topic
                ? "topic " + topic.name()
                : "connection " + ((Audience.OneConnection) audience).connection();
    }
}
