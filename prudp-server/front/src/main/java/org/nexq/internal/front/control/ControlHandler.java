package org.nexq.internal.front.control;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.control.ControlProtocol;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.control.Registration;
import org.nexq.internal.lane.Lane;
import org.nexq.internal.lane.LaneStore;
import org.nexq.internal.process.Failure;
import org.nexq.internal.router.workers.WorkerHandle;
import org.nexq.internal.router.workers.WorkerProcess;
import org.nexq.internal.router.workers.WorkerRegistry;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection to the front's socket. It carries lines of requests until a worker attaches, and then only wake-ups.
 */
public final class ControlHandler extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(ControlHandler.class);

    /** Takes the requests by which one front replaces another. */
    public interface Replacement {
        /** Says whether the request was one of those. */
        boolean serve(ControlRequest request, Channel socket);
    }

    /** A lane that its worker has yet to open. */
    private record Offer(Registration registration, Lane lane) {}

    private final OperatorCommands commands;
    private final WorkerRegistry workers;
    private final WorkerConnections connections;
    private final LaneStore lanes;
    private final Path stateDirectory;
    private final Replacement replacement;
    private boolean registering;
    private @Nullable Offer offer;
    private @Nullable WorkerHandle worker;

    public ControlHandler(
            OperatorCommands commands,
            WorkerRegistry workers,
            WorkerConnections connections,
            LaneStore lanes,
            Path stateDirectory,
            Replacement replacement) {
        this.replacement = replacement;
        this.commands = commands;
        this.workers = workers;
        this.connections = connections;
        this.lanes = lanes;
        this.stateDirectory = stateDirectory;
    }

    /** Makes it the handler of a worker that attached to the previous front. */
    ControlHandler attachedTo(WorkerHandle adopted) {
        worker = adopted;
        return this;
    }

    /** Whether it belongs to a command or the supervisor. */
    boolean takesRequests() {
        return worker == null && !registering;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        try {
            // An attached worker's bytes mean nothing. They only wake the loop.
            if (worker == null) {
                serve(context, ControlProtocol.request(bytes.toString(StandardCharsets.UTF_8)));
            }
        } catch (Failure | IllegalArgumentException e) {
            reply(context, ControlProtocol.error(e));
        } finally {
            bytes.release();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        if (worker != null) {
            workers.disconnected(worker, System.nanoTime());
        } else if (offer != null) {
            offer.lane().close();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (!(cause instanceof IOException)) {
            LOG.error("A control request failed.", cause);
        }
        context.close();
    }

    private void serve(ChannelHandlerContext context, ControlRequest request) {
        if (request instanceof ControlRequest.Register register) {
            requireNoObjection(register.worker());
            registering = true;
            lanes.create(register.worker().slots(), register.worker().gameNames())
                    .whenCompleteAsync(
                            (lane, error) -> {
                                if (error != null) {
                                    reply(context, ControlProtocol.error(error));
                                } else {
                                    offer(context, new Offer(register.worker(), lane));
                                }
                            },
                            context.executor());
        } else if (request instanceof ControlRequest.Operate operate) {
            commands.operations().run(operate, line -> reply(context, line));
        } else if (request instanceof ControlRequest.Attach && offer != null) {
            attach(context, offer);
        } else if (!replacement.serve(request, context.channel())) {
            reply(context, ControlProtocol.ok(commands.serve(request)));
        }
    }

    private void offer(ChannelHandlerContext context, Offer made) {
        if (!context.channel().isActive()) {
            made.lane().close();
            return;
        }
        offer = made;
        String directory = stateDirectory.relativize(made.lane().directory()).toString();
        reply(context, ControlProtocol.ok(new Registration.Accepted(directory)));
    }

    private void attach(ChannelHandlerContext context, Offer taken) {
        requireNoObjection(taken.registration());
        offer = null;
        reply(context, ControlProtocol.ok(true));
        WorkerProcess process = connections.add(taken.registration(), taken.lane(), context.channel());
        worker = workers.join(taken.registration(), taken.lane(), process, System.nanoTime());
        context.pipeline().removeFirst();
    }

    private void requireNoObjection(Registration registration) {
        workers.objection(registration).ifPresent(sentence -> {
            throw Failure.runtime(sentence);
        });
    }

    private static void reply(ChannelHandlerContext context, byte[] line) {
        context.writeAndFlush(Unpooled.wrappedBuffer(line));
    }
}
