package org.nexq.internal.front;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.control.ControlProtocol;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.front.control.ControlHandler;
import org.nexq.internal.front.transport.net.HandoverSocket;
import org.nexq.internal.process.RoleLock;
import org.nexq.internal.process.Threads;
import org.nexq.internal.router.Router;

/**
 * Serves the requests by which one front replaces another. A front on standby runs a {@link Takeover}, and the serving
 * front a {@link Handover}.
 */
final class FrontReplacement implements ControlHandler.Replacement {
    private static final long HANDOVER_TURN_NS = TimeUnit.MILLISECONDS.toNanos(2);
    private static final long TRANSFER_POLL_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private final FrontParts front;
    private final ClusterEvents clusterEvents;
    private final LongConsumer turn;
    private final BooleanSupplier stopRequested;
    private ControlRequest.@Nullable TakeOver takeOverRequest;
    private @Nullable Handover handover;

    /** {@code turn} runs one turn of the front's loop, which waits for work until the given time at most. */
    FrontReplacement(FrontParts front, ClusterEvents clusterEvents, LongConsumer turn, BooleanSupplier stopRequested) {
        this.front = front;
        this.clusterEvents = clusterEvents;
        this.turn = turn;
        this.stopRequested = stopRequested;
    }

    @Override
    public boolean serve(ControlRequest request, Channel socket) {
        if (request instanceof ControlRequest.HandoverVersion) {
            socket.writeAndFlush(Unpooled.wrappedBuffer(ControlProtocol.ok(front.handoverVersion())));
        } else if (request instanceof ControlRequest.TakeOver takeOver) {
            takeOverRequest = takeOver;
            socket.writeAndFlush(Unpooled.wrappedBuffer(ControlProtocol.ok(true)));
        } else if (!(request instanceof ControlRequest.PassListeners || request instanceof ControlRequest.HandOver)) {
            return false;
        } else if (stopRequested.getAsBoolean() || handover != null) {
            socket.close();
        } else if (request instanceof ControlRequest.HandOver handOver) {
            handover = new Handover(front, handOver, socket, this::settle, System.nanoTime());
        } else {
            try {
                front.network().listening().pass(HandoverSocket.of(socket));
            } catch (UncheckedIOException newFrontHasGone) {
                socket.close();
            }
        }
        return true;
    }

    /** See {@link Front#takeOver}. {@code bind} binds the config's listeners. */
    boolean takeOver(int generation, Runnable bind) {
        while (takeOverRequest == null) {
            if (stopRequested.getAsBoolean()) {
                front.resources().closeAll();
                return false;
            }
            front.network().poll(front.workers().trySleep() ? Router.INSPECTION_NS : 0);
            front.workers().awake();
            runRouter();
        }
        Takeover takeover = new Takeover(front);
        takeover.run(takeOverRequest.dropped(), bind);
        front.network().start();
        clusterEvents.handleAll();
        front.router().workers().promote(generation, takeOverRequest.keptPools(), System.nanoTime());
        front.router().resume(System.nanoTime());
        turn.accept(System.nanoTime());
        takeover.report();
        if (front.node() != null) {
            front.node().keepLease();
        }
        front.lanes().retainLeftovers();
        Threads.startDaemon("front-lock", () -> {
            RoleLock lock = front.state().awaitLock("front");
            front.loop().execute(() -> front.resources().addLock(lock));
        });
        return true;
    }

    boolean isHandingOver() {
        return handover != null;
    }

    /** When the next turn is due at the latest, or {@link Long#MAX_VALUE}. */
    long nextDeadlineNs() {
        return handover == null ? Long.MAX_VALUE : System.nanoTime() + HANDOVER_TURN_NS;
    }

    /** Advances the handover, if there is one, between two turns. Says whether the new front now serves. */
    boolean advanceHandover() {
        if (handover == null) {
            return false;
        }
        Handover.Outcome outcome = handover.advance(System.nanoTime());
        if (outcome == Handover.Outcome.FAILED) {
            handover = null;
        }
        return outcome == Handover.Outcome.DONE;
    }

    /**
     * Follows a handover. Runs the action, releases all that the new front serves without closing a lane, and waits for
     * the file transfers to end.
     */
    void leave(Runnable onHandedOver) {
        front.resources().forgetTransferred();
        onHandedOver.run();
        front.control().abandon();
        front.network().abandon();
        front.resources().closeAll();
        if (front.node() != null) {
            front.node().abandon();
        }
        while (front.network().hasTransfers() && !stopRequested.getAsBoolean()) {
            LockSupport.parkNanos(TRANSFER_POLL_NS);
        }
    }

    /** Runs all that other threads have passed to the loop, and leaves the router settled. */
    private void settle() {
        CompletableFuture<Void> reached = CompletableFuture.runAsync(() -> {}, front.loop());
        do {
            turn.accept(System.nanoTime());
        } while (!reached.isDone());
        // The end of a turn may have closed connections.
        clusterEvents.handleAll();
        runRouter();
    }

    private void runRouter() {
        front.router().turn(System.nanoTime());
        front.workers().flush(System.nanoTime());
    }
}
