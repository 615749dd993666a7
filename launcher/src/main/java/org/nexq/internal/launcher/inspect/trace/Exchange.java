package org.nexq.internal.launcher.inspect.trace;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.Peer;
import org.nexq.model.ResultCode;

/**
 * One thing that the server did, and what came of it.
 *
 * @param time when the front handed it to a worker, or else when it arrived
 * @param waited for how long it was in the front before that time
 * @param workerPid null if no worker had it
 */
public record Exchange(
        Instant time,
        Duration waited,
        Duration duration,
        @Nullable Long workerPid,
        Cause cause,
        Outcome outcome) {
    Instant end() {
        return time.plus(duration);
    }

    List<Effect.Push> pushes() {
        return outcome instanceof Success success
                ? success.effects().stream()
                        .filter(Effect.Push.class::isInstance)
                        .map(Effect.Push.class::cast)
                        .toList()
                : List.of();
    }

    public sealed interface Cause {
        /** Empty for a config without {@code games}. */
        String game();
    }

    /**
     * A client's call.
     *
     * @param sentName the name by which verbose RMC asked for a method that has no ids here, and otherwise empty
     * @param loginPid the player whom the call asked a ticket for, or 0
     */
    public record Call(String game, Peer peer, int protocol, int method, String sentName, byte[] body, long loginPid)
            implements Cause {
        Call asLoginOf(long pid) {
            return new Call(game, peer, protocol, method, sentName, body, pid);
        }
    }

    record PluginEvent(String game, String plugin, Event event) implements Cause {
        /** The connection that the event is about, if it has the whole of one. */
        @Nullable
        Peer peer() {
            if (event instanceof Event.Connected connected) {
                return connected.peer();
            }
            return event instanceof Event.Closed closed ? closed.entry().peer() : null;
        }
    }

    /** Pushes that belong to no call: those of a plugin's own thread, or those in a capture. */
    public record Unprompted(String game) implements Cause {}

    public sealed interface Outcome {}

    public record Success(byte[] body, List<Effect> effects) implements Outcome {}

    /** The detail is empty for an error that the handler chose, and may hold players' text. */
    public record Failed(ResultCode error, String detail) implements Outcome {}

    /** The handler had not ended when the trace did. */
    record Running() implements Outcome {}

    /** A capture has no reply to the call. */
    public record Unanswered() implements Outcome {}
}
