package org.nexq.internal.launcher.supervisor;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.control.ControlClient;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.status.FrontStatus;
import org.nexq.internal.status.FrontStatus.Note.Topic;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * The supervisor's connection to the front. The front may be starting, frozen or gone, so a request may get no answer.
 */
final class FrontClient {
    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(2);
    private static final int MOST_UNSENT_NOTES = 100;

    private final Supplier<Path> socket;
    private final Queue<ControlRequest.Note> unsent = new ArrayDeque<>();
    private @Nullable ControlClient client;

    FrontClient(Supplier<Path> socket) {
        this.socket = socket;
    }

    Optional<FrontStatus> status() {
        while (!unsent.isEmpty()) {
            if (ask(unsent.element(), Boolean.class).isEmpty()) {
                return Optional.empty();
            }
            unsent.remove();
        }
        return ask(new ControlRequest.Status(false), FrontStatus.class);
    }

    boolean promote(Generation generation, List<String> keptPools) {
        return ask(new ControlRequest.Promote(generation.number(), keptPools), Boolean.class)
                .isPresent();
    }

    Optional<String> handoverVersion() {
        return ask(new ControlRequest.HandoverVersion(), String.class);
    }

    /** Sends a request and ignores a failure, which the caller either notices in another way or can tolerate. */
    void tell(ControlRequest request) {
        ask(request, Boolean.class);
    }

    /** Sends the requests in order and removes those that the front confirms. Returns whether none is left. */
    boolean revoke(Queue<ControlRequest.Revoke> requests) {
        while (!requests.isEmpty() && ask(requests.element(), Object.class).isPresent()) {
            requests.remove();
        }
        return requests.isEmpty();
    }

    /** Logs a decision, and has it shown among the dashboard's recent events. */
    void announce(Topic topic, Level level, String text) {
        LOG.atLevel(level).log(text);
        if (unsent.size() < MOST_UNSENT_NOTES) {
            unsent.add(new ControlRequest.Note(topic, text));
        }
    }

    private <T> Optional<T> ask(ControlRequest request, Class<T> replyType) {
        try {
            if (client == null) {
                client = ControlClient.connect(socket.get());
            }
            return Optional.of(client.ask(request, replyType, TIMEOUT));
        } catch (IOException e) {
            LOG.debug("The front did not answer: {}", e.toString());
            disconnect();
            return Optional.empty();
        }
    }

    void disconnect() {
        try (ControlClient closing = client) {
            if (closing != null) {
                client = null;
            }
        } catch (IOException e) {
            LOG.debug("Cannot close the connection to the front", e);
        }
    }
}
