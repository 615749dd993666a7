package org.nexq.internal.front;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.control.FrontRequest;
import org.nexq.internal.control.JsonLines;
import org.nexq.internal.control.Registration;
import org.nexq.internal.front.dispatch.Doorbell;
import org.nexq.internal.front.dispatch.WorkerLink;
import org.nexq.internal.front.dispatch.Workers;
import org.nexq.internal.lane.Attached;
import org.nexq.internal.lane.Lane;
import org.nexq.internal.lane.LaneStore;
import org.nexq.internal.process.Failure;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection to the front's socket: lines of requests, until one registers a worker and it becomes a doorbell. */
final class ControlHandler extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(ControlHandler.class);
    private static final ByteBuf RING =
            Unpooled.unreleasableBuffer(Unpooled.directBuffer(1).writeByte(1));

    private final Console console;
    private final Workers workers;
    private final LaneStore lanes;
    private final Path stateDirectory;
    private boolean registering;
    private @Nullable Offer offer;
    private @Nullable WorkerLink worker;

    /** A lane that its worker has yet to open. */
    private record Offer(Registration registration, Lane lane) {}

    ControlHandler(Console console, Workers workers, LaneStore lanes, Path stateDirectory) {
        this.console = console;
        this.workers = workers;
        this.lanes = lanes;
        this.stateDirectory = stateDirectory;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        try {
            // A ring has done its work by waking the loop.
            if (offer != null) {
                JsonLines.MAPPER.readValue(ByteBufUtil.getBytes(bytes), Attached.class);
                join(context, offer);
            } else if (!registering) {
                serve(context, JsonLines.MAPPER.readValue(ByteBufUtil.getBytes(bytes), FrontRequest.class));
            }
        } catch (IOException e) {
            reply(
                    context,
                    JsonLines.error(
                            "The front does not understand the request; run the same version of NexQ for both."));
        } catch (Failure | IllegalArgumentException e) {
            reply(context, JsonLines.error(String.valueOf(e.getMessage())));
        } finally {
            bytes.release();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        WorkerLink gone = worker;
        if (gone != null) {
            workers.disconnected(gone, System.nanoTime());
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

    private void serve(ChannelHandlerContext context, FrontRequest request) {
        if (!(request instanceof FrontRequest.Register register)) {
            reply(context, JsonLines.ok(console.serve(request)));
            return;
        }
        Registration registration = register.worker();
        requireWelcome(registration);
        registering = true;
        lanes.create(registration.slots())
                .whenCompleteAsync(
                        (lane, error) -> {
                            if (error != null) {
                                reply(context, JsonLines.error(String.valueOf(error.getMessage())));
                            } else {
                                offer(context, registration, lane);
                            }
                        },
                        context.executor());
    }

    private void offer(ChannelHandlerContext context, Registration registration, Lane lane) {
        if (!context.channel().isActive()) {
            lane.close();
            return;
        }
        offer = new Offer(registration, lane);
        String directory = stateDirectory.relativize(lane.directory()).toString();
        reply(context, JsonLines.ok(new Registration.Accepted(directory)));
    }

    private void join(ChannelHandlerContext context, Offer taken) {
        requireWelcome(taken.registration());
        offer = null;
        reply(context, JsonLines.ok(true));
        context.pipeline().removeFirst();
        Doorbell doorbell = new SocketDoorbell(context.channel());
        worker = workers.join(taken.registration(), taken.lane(), doorbell, System.nanoTime());
    }

    private void requireWelcome(Registration registration) {
        workers.objection(registration).ifPresent(sentence -> {
            throw Failure.runtime(sentence);
        });
    }

    private static void reply(ChannelHandlerContext context, byte[] line) {
        context.writeAndFlush(Unpooled.wrappedBuffer(line));
    }

    private record SocketDoorbell(Channel channel) implements Doorbell {
        @Override
        public void ring() {
            channel.writeAndFlush(RING.duplicate(), channel.voidPromise());
        }

        @Override
        public void close() {
            channel.close();
        }
    }
}
