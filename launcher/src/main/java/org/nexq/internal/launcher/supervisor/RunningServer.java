package org.nexq.internal.launcher.supervisor;

import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.control.Action;
import org.nexq.internal.control.ControlClient;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.control.RefusedException;
import org.nexq.internal.envelope.Operation;
import org.nexq.internal.launcher.process.Snapshot;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.status.FrontStatus;

/** The server in a state directory, as an operator's command reaches it. Every method may throw a {@link Failure}. */
public final class RunningServer {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** The supervisor bounds each piece of work itself, by the config's timeouts. */
    private static final Duration UNTIL_DONE = Duration.ofDays(1);

    private final StateDirectory state;

    public RunningServer(StateDirectory state) {
        this.state = state;
    }

    public <T> T askFront(ControlRequest request, Class<T> replyType) {
        // The front bounds an operation by the config's timeouts.
        Duration timeout = request instanceof ControlRequest.Operate ? UNTIL_DONE : TIMEOUT;
        try (ControlClient front = connect(state.frontSocket())) {
            return front.ask(request, replyType, timeout);
        } catch (RefusedException e) {
            throw e.toFailure();
        } catch (IOException e) {
            throw Failure.runtime("The front in " + state + " gave no answer", e);
        }
    }

    /** Has a worker carry out an operation on the server's own tables. */
    public <T> T operate(Operation operation, @Nullable Action action, Class<T> replyType) {
        return askFront(new ControlRequest.Operate("", operation, action), replyType);
    }

    /** Adds to the history, if a front is there to take it. The action has succeeded either way. */
    public void audit(Action action) {
        try (ControlClient front = ControlClient.connect(state.frontSocket())) {
            front.ask(new ControlRequest.Audit(action), Boolean.class, Duration.ofSeconds(1));
        } catch (IOException e) {
            // Only a running server keeps a history.
        }
    }

    public FrontStatus status() {
        return askFront(new ControlRequest.Status(false), FrontStatus.class);
    }

    public void revoke(List<ControlRequest.Revoke> requests) {
        requests.forEach(request -> askFront(request, Object.class));
    }

    /** Whether a server holds the directory. It need not answer. */
    public boolean isRunning() {
        try {
            ControlClient.connect(state.controlSocket()).close();
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** Returns how to read the server's config, if there is a server and it answers. */
    public Optional<ServingGeneration> serving() {
        return askIfRunning(new ControlRequest.GetServing(), ServingGeneration.class, TIMEOUT);
    }

    public ServingGeneration requireServing() {
        return askSupervisor(new ControlRequest.GetServing(), ServingGeneration.class);
    }

    /** Returns the snapshot that serves, or with no server the one that last did. */
    public Snapshot snapshot() {
        return serving().map(serving -> serving.snapshot(state, List.of())).orElseGet(() -> Generation.latest(state));
    }

    /** Returns what the supervisor knows, if there is one and it answers. */
    public Optional<SupervisorStatus> supervisorStatus() {
        return askIfRunning(new ControlRequest.SupervisorStatus(), SupervisorStatus.class, Duration.ofSeconds(3));
    }

    private <T> Optional<T> askIfRunning(ControlRequest request, Class<T> replyType, Duration timeout) {
        try (ControlClient supervisor = ControlClient.connect(state.controlSocket())) {
            return Optional.of(supervisor.ask(request, replyType, timeout));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Waits until the server has done what is asked, and returns its message. */
    public String send(ControlRequest request) {
        return askSupervisor(request, String.class);
    }

    private <T> T askSupervisor(ControlRequest request, Class<T> replyType) {
        try (ControlClient supervisor = connect(state.controlSocket())) {
            return supervisor.ask(request, replyType, UNTIL_DONE);
        } catch (RefusedException e) {
            throw e.toFailure();
        } catch (IOException e) {
            throw Failure.runtime("The server stopped before it was done.");
        }
    }

    /** Returns when the server's process has ended, which it does after its children. */
    public void stop() {
        try (ControlClient supervisor = connect(state.controlSocket())) {
            supervisor.ask(new ControlRequest.Stop(), String.class, UNTIL_DONE);
        } catch (EOFException | SocketException e) {
            // The kernel has closed the socket of the process.
        } catch (IOException e) {
            throw Failure.runtime("Cannot stop the server in " + state, e);
        }
    }

    private ControlClient connect(Path socket) {
        try {
            return ControlClient.connect(socket);
        } catch (IOException e) {
            if (String.valueOf(e.getMessage()).contains("Permission denied")) {
                throw Failure.runtime(
                        "The server in " + state + " belongs to another user; run this command as that user.");
            }
            if (socket.endsWith("front.sock") && supervisorStatus().isPresent()) {
                throw Failure.runtime("The front in " + state + " is starting or stopping; try again in a moment.");
            }
            throw Failure.runtime("No server is running in " + state
                    + "; name its state directory with --dir, or its config with --config.");
        }
    }
}
