package org.nexq.internal.front.dispatch;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.nexq.internal.envelope.Metric;
import org.nexq.internal.rmc.RmcMessage;
import org.nexq.model.ResultCode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives each call its one answer, and counts it. */
final class Answers {
    private static final Logger LOG = LoggerFactory.getLogger(Answers.class);

    private static final int MAX_UNHANDLED_LOGGED = 1000;
    private static final long REFUSAL_LOG_INTERVAL_NS = TimeUnit.SECONDS.toNanos(10);

    private final long[] refusals = new long[Refusal.values().length];
    private final long[] refusalLoggedNs = new long[Refusal.values().length];
    private final Set<String> unhandledLogged = new HashSet<>();
    private long unhandled;

    void succeed(Call call, byte[] body, int offset, int length, long nowNs) {
        if (settle(call, false, nowNs)) {
            call.caller().succeed(call, body, offset, length);
        }
    }

    void fail(Call call, ResultCode error, long nowNs) {
        if (settle(call, true, nowNs)) {
            call.caller().fail(call, error);
        }
    }

    void refuse(Call call, Refusal refusal, long nowNs) {
        int index = refusal.ordinal();
        if (refusal != Refusal.STOPPING
                && (refusals[index] == 0 || nowNs - refusalLoggedNs[index] > REFUSAL_LOG_INTERVAL_NS)) {
            refusalLoggedNs[index] = nowNs;
            LOG.warn("Refused {}: {}. That makes {} such refusals.", call.name(), refusal.reason, refusals[index] + 1);
        }
        refusals[index]++;
        if (call.route != null && refusal.isOverload()) {
            call.target().pool().refused++;
        }
        fail(
                call,
                refusal == Refusal.STOPPING
                        ? ResultCode.RENDEZVOUS_GAME_SERVER_MAINTENANCE
                        : ResultCode.RENDEZVOUS_LIMIT_EXCEEDED,
                nowNs);
    }

    /** Logs each method once, since that is how users learn what a game needs. */
    void notImplemented(Call call, long nowNs) {
        unhandled++;
        if (unhandledLogged.size() < MAX_UNHANDLED_LOGGED) {
            String request =
                    call.name() + " on the " + call.caller().entrance().name().toLowerCase(Locale.ROOT);
            if (unhandledLogged.add(request)) {
                LOG.warn("No plugin handles {} endpoint.", request);
            }
        }
        fail(call, ResultCode.CORE_NOT_IMPLEMENTED, nowNs);
    }

    void report(List<Metric> metrics) {
        metrics.add(Metric.counter(
                "nexq_unhandled_calls_total", "Calls to a method that no plugin serves.", (double) unhandled));
        for (Refusal refusal : Refusal.values()) {
            metrics.add(Metric.counter("nexq_refused_calls_total", "Calls turned away without running.", (double)
                            refusals[refusal.ordinal()])
                    .with("reason", refusal.name().toLowerCase(Locale.ROOT)));
        }
    }

    /** Says whether a message is to be sent: not for a one-way method, nor after the deadline's error. */
    private static boolean settle(Call call, boolean failed, long nowNs) {
        if (call.answered) {
            return false;
        }
        call.answered = true;
        Route route = call.route;
        if (route != null) {
            route.figures().answered(nowNs - call.receivedNs, failed);
        }
        boolean oneWay = route != null ? route.method().oneWay() : RmcMessage.isOneWay(call.protocol());
        if (oneWay) {
            call.caller().answerNothing();
        }
        return !oneWay;
    }
}
