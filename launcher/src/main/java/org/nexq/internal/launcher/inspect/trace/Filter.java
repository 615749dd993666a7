package org.nexq.internal.launcher.inspect.trace;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.nexq.internal.envelope.Audience;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.Peer;
import org.nexq.model.ResultCode;

/**
 * Which exchanges to show: those that meet every condition, and any one value of each.
 *
 * @param methods see {@link #names}
 * @param errors empty for any outcome, unless {@code failedOnly}
 */
record Filter(
        Decoder decoder,
        Instant since,
        Duration shortest,
        Optional<String> game,
        List<Long> players,
        List<String> methods,
        boolean failedOnly,
        List<ResultCode> errors) {

    boolean accepts(Exchange exchange) {
        return !(exchange.cause() instanceof Exchange.Unprompted
                        && exchange.pushes().isEmpty())
                && (exchange.outcome() instanceof Exchange.Running
                        || !exchange.end().isBefore(since))
                && (exchange.outcome() instanceof Exchange.Running
                        || shortest.isZero()
                        || exchange.waited().plus(exchange.duration()).compareTo(shortest) > 0)
                && (game.isEmpty() || game.get().equals(exchange.cause().game()))
                && (players.isEmpty() || players.stream().anyMatch(pid -> concerns(exchange, pid)))
                && acceptsOutcome(exchange)
                && (methods.isEmpty() || methods.stream().anyMatch(pattern -> involves(exchange, pattern)));
    }

    /** For exchanges that are known to be new, though a clock that was set back may date them earlier. */
    Filter atAnyTime() {
        return new Filter(decoder, Instant.MIN, shortest, game, players, methods, failedOnly, errors);
    }

    /** Whether a pattern is {@code Protocol.Method}, either half of it, {@code 96:1} or {@code 96}, in any case. */
    static boolean names(String pattern, String name, int protocol, int method) {
        String wanted = pattern.toLowerCase(Locale.ROOT);
        String full = name.toLowerCase(Locale.ROOT);
        return full.equals(wanted)
                || full.startsWith(wanted + ".")
                || full.endsWith("." + wanted)
                || wanted.equals(protocol + ":" + method)
                || wanted.equals(Integer.toString(protocol));
    }

    private boolean acceptsOutcome(Exchange exchange) {
        if (!failedOnly) {
            return true;
        }
        ResultCode error = decoder.error(exchange);
        return error != null && (errors.isEmpty() || errors.contains(error));
    }

    private boolean involves(Exchange exchange, String pattern) {
        if (exchange.cause() instanceof Exchange.Call call
                && names(pattern, decoder.name(call), call.protocol(), call.method())) {
            return true;
        }
        return exchange.pushes().stream()
                .anyMatch(push -> names(pattern, decoder.name(push), push.protocol(), push.method()));
    }

    private boolean concerns(Exchange exchange, long pid) {
        if (exchange.cause() instanceof Exchange.Call call
                && (call.peer().pid() == pid || decoder.isLoginOf(call, pid))) {
            return true;
        }
        if (exchange.cause() instanceof Exchange.PluginEvent event) {
            Peer peer = event.peer();
            if (peer != null ? peer.pid() == pid : event.event() instanceof Event.DeliveryReport v && v.pid() == pid) {
                return true;
            }
        }
        return exchange.pushes().stream().map(Effect.Push::audience).anyMatch(new Audience.Player(pid)::equals);
    }
}
