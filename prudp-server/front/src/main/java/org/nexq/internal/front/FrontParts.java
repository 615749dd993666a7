package org.nexq.internal.front;

import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.Config;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.envelope.EnvelopeKind;
import org.nexq.internal.front.cluster.NatsNode;
import org.nexq.internal.front.control.AccessControl;
import org.nexq.internal.front.control.ControlSockets;
import org.nexq.internal.front.control.HistoryWriter;
import org.nexq.internal.front.control.HostedGame;
import org.nexq.internal.front.control.RecentEvents;
import org.nexq.internal.front.control.WorkerConnections;
import org.nexq.internal.front.transport.net.IoTransport;
import org.nexq.internal.front.transport.net.Network;
import org.nexq.internal.lane.Lane;
import org.nexq.internal.lane.LaneStore;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.router.Router;

/** The parts of a front, for the classes that work on several of them. {@code node} is null outside a cluster. */
record FrontParts(
        Config config,
        StateDirectory state,
        Executor loop,
        Resources resources,
        List<HostedGame> games,
        Router router,
        Network network,
        LaneStore lanes,
        WorkerConnections workers,
        ControlSockets control,
        HistoryWriter history,
        AccessControl access,
        RecentEvents recent,
        JobFile jobs,
        @Nullable NatsNode node) {
    /** Raise it with any change to what a {@code save} method writes. No front reads another version. */
    private static final int HANDOVER_VERSION = 1;

    /** See {@link ControlRequest.HandoverVersion}. */
    String handoverVersion() {
        return network.listening().transport() == IoTransport.EPOLL
                ? HANDOVER_VERSION + "." + Lane.FORMAT_VERSION + "." + EnvelopeKind.FORMAT_VERSION
                : "";
    }

    List<String> identities() {
        return config.hosted().stream().map(config::identityOf).toList();
    }
}
