package org.nexq.internal.router.calls;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.router.sessions.EffectApplier;
import org.nexq.internal.status.Metric;
import org.nexq.model.ResultCode;
import org.slf4j.Logger;

/** Gives each call its one answer, and counts it. */
final class Responder {

    private static final int MAX_UNHANDLED_LOGGED = 1000;
    private static final long REFUSAL_LOG_INTERVAL_NS = TimeUnit.SECONDS.toNanos(10);

    /** The errors that mean that the server is broken or too slow. */
    private static final Set<ResultCode> FAULTS = Set.of(
            ResultCode.CORE_EXCEPTION,
            ResultCode.CORE_BUFFER_OVERFLOW,
            ResultCode.CORE_TIMEOUT,
            ResultCode.CORE_OPERATION_ABORTED,
            ResultCode.CORE_UNKNOWN,
            ResultCode.RENDEZVOUS_DATABASE_TEMPORARILY_UNAVAILABLE);

    private final Logger log;
    private final EffectApplier effects;
    private final long[] refusals = new long[Refusal.values().length];
    private final long[] refusalLoggedNs = new long[Refusal.values().length];
    private final Set<String> unhandledLogged = new HashSet<>();
    private final boolean restricted;
    private long unhandled;

    long answered;
    long failures;
    long faults;

    Responder(GameConfig game, EffectApplier effects) {
        this.effects = effects;
        log = game.logger(Responder.class.getName());
        restricted = game.methods().allow() != null || !game.methods().deny().isEmpty();
    }

    /** Comes before a call runs. If its method asks for that, pushes to its connection wait until {@link #end}. */
    void begin(CallTask call) {
        if (call.route != null && call.route.method().holdsPushes()) {
            call.holdsPushes = true;
            effects.holdPushes(call.requester().peer());
        }
    }

    void end(CallTask call) {
        if (call.holdsPushes) {
            call.holdsPushes = false;
            effects.releasePushes(call.requester().peer());
        }
    }

    void succeed(CallTask call, byte[] body, int offset, int length, long nowNs) {
        if (markAnswered(call, false, false, nowNs)) {
            call.requester().succeed(call, body, offset, length);
        }
    }

    void fail(CallTask call, ResultCode error, long nowNs) {
        if (markAnswered(call, true, FAULTS.contains(error), nowNs)) {
            call.requester().fail(call, error);
        }
    }

    /** Answers a call that no handler has seen. */
    void failUnrun(CallTask call, ResultCode error, boolean fault, String reason, long nowNs) {
        if (markAnswered(call, true, fault, nowNs)) {
            call.requester().onUnrun(call, error, reason);
            call.requester().fail(call, error);
        }
    }

    void refuse(CallTask call, Refusal refusal, long nowNs) {
        int index = refusal.ordinal();
        if (refusal != Refusal.STOPPING
                && (refusals[index] == 0 || nowNs - refusalLoggedNs[index] > REFUSAL_LOG_INTERVAL_NS)) {
            refusalLoggedNs[index] = nowNs;
            log.warn("Refused {}: {}. That makes {} such refusals.", call.name(), refusal.reason, refusals[index] + 1);
        }
        refusals[index]++;
        if (call.route != null && refusal.isOverload()) {
            call.target().pool().refused++;
        }
        failUnrun(
                call,
                refusal == Refusal.STOPPING
                        ? ResultCode.RENDEZVOUS_GAME_SERVER_MAINTENANCE
                        : ResultCode.RENDEZVOUS_LIMIT_EXCEEDED,
                refusal.isOverload(),
                refusal.reason,
                nowNs);
    }

    /** Logs each method once, since that is how users learn what a game needs. */
    void notImplemented(CallTask call, long nowNs) {
        unhandled++;
        if (unhandledLogged.size() < MAX_UNHANDLED_LOGGED) {
            String request = call.name() + " on the " + call.endpoint().name().toLowerCase(Locale.ROOT);
            if (unhandledLogged.add(request)) {
                log.warn(
                        "No plugin handles {} endpoint{}.",
                        request,
                        restricted ? ", or methods in the config turns it off" : "");
            }
        }
        failUnrun(call, ResultCode.CORE_NOT_IMPLEMENTED, false, "no plugin serves it", nowNs);
    }

    void report(List<Metric> metrics) {
        metrics.add(
                Metric.counter("nexq_unhandled_calls_total", "Calls to a method that no plugin serves.", unhandled));
        for (Refusal refusal : Refusal.values()) {
            metrics.add(Metric.counter(
                            "nexq_refused_calls_total",
                            "Calls turned away without running.",
                            refusals[refusal.ordinal()])
                    .with("reason", refusal.name().toLowerCase(Locale.ROOT)));
        }
    }

    /** Counts a call's answer, and says whether it is the first. The deadline's error may have come before it. */
    private boolean markAnswered(CallTask call, boolean failed, boolean fault, long nowNs) {
        if (call.answered) {
            return false;
        }
        call.answered = true;
        answered++;
        failures += failed ? 1 : 0;
        faults += fault ? 1 : 0;
        if (call.route != null) {
            call.stats().answered(nowNs - call.receivedNs, failed, fault);
        }
        return true;
    }
}
