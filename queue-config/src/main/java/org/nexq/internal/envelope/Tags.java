package org.nexq.internal.envelope;

import java.util.List;
import org.nexq.api.CloseReason;
import org.nexq.api.Endpoint;
import org.nexq.api.LobbyEvent;
import org.nexq.internal.rmc.DeliveryClass;
import org.nexq.internal.status.Metric;
import org.nexq.internal.status.NodeState;

/** The tag of an enum's constant is its place in a list here, so that reordering the enum changes no format. */
final class Tags {
    private static final List<List<? extends Enum<?>>> ENUMS = List.of(
            List.of(EnvelopeKind.CALL, EnvelopeKind.RESULT, EnvelopeKind.TO_WORKER, EnvelopeKind.TO_FRONT),
            List.of(Endpoint.AUTH, Endpoint.SECURE, Endpoint.HPP),
            List.of(DeliveryClass.RELIABLE, DeliveryClass.UNRELIABLE, DeliveryClass.TRACKED),
            List.of(
                    CloseReason.DISCONNECTED,
                    CloseReason.TIMED_OUT,
                    CloseReason.KICKED,
                    CloseReason.REPLACED,
                    CloseReason.OVER_LIMIT,
                    CloseReason.PROTOCOL_ERROR,
                    CloseReason.SHUTDOWN,
                    CloseReason.NODE_LOST),
            List.of(
                    LobbyEvent.Kind.CREATED,
                    LobbyEvent.Kind.JOINED,
                    LobbyEvent.Kind.LEFT,
                    LobbyEvent.Kind.EJECTED,
                    LobbyEvent.Kind.ENDED),
            List.of(Metric.Type.COUNTER, Metric.Type.GAUGE),
            List.of(
                    Event.Type.CONNECTED,
                    Event.Type.CLOSED,
                    Event.Type.CONNECTIONS_LOST,
                    Event.Type.DELIVERY,
                    Event.Type.LOBBY,
                    Event.Type.JOB),
            List.of(NodeState.STARTING, NodeState.READY, NodeState.DRAINING, NodeState.SILENT));

    private Tags() {}

    static List<?> of(Class<?> type) {
        return ENUMS.stream()
                .filter(constants -> type.isInstance(constants.get(0)))
                .findFirst()
                .orElseThrow();
    }
}
