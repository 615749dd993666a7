package org.nexq.internal.engine.call;

import java.lang.reflect.UndeclaredThrowableException;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.nexq.api.CommandException;
import org.nexq.api.store.StoreException;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.ResultEnvelope;
import org.nexq.internal.log.Secrets;
import org.nexq.internal.process.Failure;
import org.nexq.internal.status.Metric;
import org.nexq.model.DecodeException;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Decides what a caller and the operator learn of an exception. */
public final class ErrorMapper {
    private static final Logger LOG = LoggerFactory.getLogger(ErrorMapper.class);
    private static final int MAX_CAUSE_LENGTH = 500;

    private final LongAdder overLimit = new LongAdder();

    /** The caller's error, and for operators its cause, which is empty where the handler chose the error. */
    record MappedError(ResultCode code, String cause) {
        void write(EnvelopeWriter out, int slot, long sequence, long laneDelayNs, long storeNs) {
            ResultEnvelope.failure(out, slot, sequence, laneDelayNs, storeNs, code.code(), cause);
        }
    }

    MappedError ofCall(@Nullable ServedMethod route, Throwable thrown) {
        if (thrown instanceof NexException chosen) {
            LOG.debug("Answered {}", chosen.getMessage());
            return new MappedError(chosen.result(), "");
        } else if (thrown instanceof DecodeException undecodable) {
            if (undecodable.overLimit()) {
                overLimit.increment();
            }
            // Any client can cause this, and the first one tells an author that a layout is wrong.
            LOG.atLevel(route != null && route.firstUndecodable() ? Level.WARN : Level.DEBUG)
                    .log("A request did not decode: {}", undecodable.getMessage());
            return new MappedError(
                    ResultCode.CORE_INVALID_ARGUMENT, ResultEnvelope.UNDECODABLE + undecodable.getMessage());
        }
        return ofEvent(route == null ? "A call" : route.name(), thrown);
    }

    /** An event has no caller to tell, so every failure is logged. */
    public MappedError ofEvent(String handler, Throwable wrapped) {
        Throwable thrown = wrapped instanceof UndeclaredThrowableException && wrapped.getCause() != null
                ? wrapped.getCause()
                : wrapped;
        if (thrown instanceof StoreException store && store.isUnavailable()) {
            LOG.warn("{} failed: {}", handler, store.getMessage());
            return new MappedError(ResultCode.RENDEZVOUS_DATABASE_TEMPORARILY_UNAVAILABLE, "the store is unavailable");
        } else if (thrown instanceof OverflowException) {
            LOG.error("{} failed: {}", handler, thrown.getMessage());
            return new MappedError(ResultCode.CORE_BUFFER_OVERFLOW, String.valueOf(thrown.getMessage()));
        }
        LOG.error("{} failed", handler, thrown);
        return new MappedError(ResultCode.CORE_EXCEPTION, summary(thrown));
    }

    /** What the operator is told. Only a fault is logged too. */
    public Failure ofCommand(String command, Throwable thrown) {
        if (thrown instanceof Failure failure) {
            return failure;
        } else if (thrown instanceof CommandException
                || (thrown instanceof StoreException store && store.isUnavailable())) {
            return Failure.runtime(String.valueOf(thrown.getMessage()));
        } else if (thrown instanceof NexException chosen) {
            return Failure.runtime("The command " + command + " ended in " + chosen.getMessage() + ".");
        }
        return Failure.runtime("The command " + command + " failed, and the server's log says where: "
                + ofEvent(command, thrown).cause());
    }

    public Metric metric() {
        return Metric.counter(
                "nexq_codec_limit_hits_total",
                "Requests refused for the length of a list or the depth of nesting.",
                overLimit.doubleValue());
    }

    private static String summary(Throwable thrown) {
        String text = Secrets.mask(thrown.toString());
        return text.length() > MAX_CAUSE_LENGTH ? text.substring(0, MAX_CAUSE_LENGTH) + "..." : text;
    }
}
