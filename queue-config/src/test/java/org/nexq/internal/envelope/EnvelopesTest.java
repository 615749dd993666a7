package org.nexq.internal.envelope;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nexq.api.CloseReason;
import org.nexq.api.Endpoint;
import org.nexq.internal.rmc.DeliveryClass;
import org.nexq.internal.status.Metric;

class EnvelopesTest {
    private static final Peer PEER = new Peer(
            Long.MAX_VALUE,
            -2,
            -1L,
            Endpoint.SECURE,
            4,
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 65535));
    private static final DirectoryEntry ENTRY =
            new DirectoryEntry(PEER, List.of("prudp:/address=é"), Map.of("k", new byte[] {1}));
    private static final List<Effect> OUTBOX = List.of(
            new Effect.SetStationUrls(1, List.of("a", "b")),
            new Effect.SetAttribute(2, "set", new byte[] {3}),
            new Effect.SetAttribute(2, "removed", null),
            new Effect.SetSubscribed(3, "lobby", true),
            new Effect.Disconnect(4, true),
            new Effect.Disconnect(4, false),
            new Effect.TokenShown(4),
            new Effect.Push(
                    new Audience.Topic("t"),
                    14,
                    1,
                    "P",
                    "M",
                    new byte[] {1},
                    new byte[] {2},
                    DeliveryClass.TRACKED,
                    "p",
                    -9));

    private final EnvelopeWriter out = new EnvelopeWriter();

    static Stream<Object> messages() {
        return Stream.of(
                new ToWorker.Activate(-5),
                new ToWorker.Recover(1, 2, new CommitId(-5, -1, 7, 0)),
                new ToWorker.RunEvent(1, 2, 0, "p", new Event.Connected(PEER)),
                new ToWorker.RunEvent(1, 2, 0, "p", new Event.Closed(ENTRY, CloseReason.NODE_LOST)),
                new ToWorker.RunEvent(1, 2, 0, "p", new Event.ConnectionsLost(3, 4)),
                new ToWorker.RunEvent(1, 2, 0, "p", new Event.DeliveryReport(3, 4, 5, true)),
                new ToWorker.RunEvent(1, 2, 0, "p", new Event.Job("sweep")),
                new ToWorker.Answered(1, new QueryAnswer.Entries(List.of(ENTRY))),
                new ToWorker.Answered(1, new QueryAnswer.Count(2)),
                new ToWorker.Answered(1, new QueryAnswer.Address("h", 2)),
                new ToWorker.Answered(1, new QueryAnswer.Unavailable("why")),
                new ToWorker.Interrupt(1, 2),
                new ToWorker.Report(),
                new ToWorker.SetLogLevel("a", "b"),
                new ToWorker.Isolated(true),
                new ToWorker.Exit(true),
                new ToFront.Ask(1, 0, new FrontQuery.ByConnection(2)),
                new ToFront.Ask(1, 0, new FrontQuery.ByClientId(-2)),
                new ToFront.Ask(1, 0, new FrontQuery.ByPids(List.of(2L, -3L))),
                new ToFront.Ask(1, 0, new FrontQuery.CountOnline()),
                new ToFront.Ask(1, 0, new FrontQuery.ListOnline(2, 3)),
                new ToFront.Ask(1, 0, new FrontQuery.SecureServer()),
                new ToFront.Ask(
                        1, 0, new FrontQuery.Reach(List.of(new Audience.Player(2), new Audience.OneConnection(3)))),
                new ToFront.Apply(0, OUTBOX),
                new ToFront.Stats(
                        1,
                        2,
                        "down",
                        List.of(),
                        List.of(Metric.gauge("n", "h", -0.5).with("a", "b"))),
                new ToFront.LoggedError("e"),
                new ToFront.Leaving());
    }

    @ParameterizedTest
    @MethodSource("messages")
    void aMessageReadsBackAsItWasWrittenAndNotWhenCutShort(Object message) {
        byte[] bytes =
                (message instanceof ToWorker sent ? sent.encode(out) : ((ToFront) message).encode(out)).toByteArray();

        assertThat(read(bytes, bytes.length))
                .isInstanceOf(message.getClass())
                .usingRecursiveComparison()
                .isEqualTo(message);
        for (int length = 0; length < bytes.length; length++) {
            int cut = length;
            assertThatThrownBy(() -> read(bytes, cut)).isInstanceOf(MalformedEnvelopeException.class);
        }
    }

    @Test
    void aCallCarriesItsCallerAndBody() {
        CallEnvelope.begin(out, 7, 8, 0, 0, 200, 9, PEER.encode(), null, false).bytes(new byte[] {1, 2, 3});

        CallEnvelope call = new CallEnvelope().read(afterKind(EnvelopeKind.CALL));

        assertThat(List.of(call.slot(), call.sequence(), call.protocol(), call.method(), call.pid()))
                .isEqualTo(List.of(7, 8L, 200, 9, -1L));
        assertThat(call.peer()).isEqualTo(PEER);
        assertThat(Arrays.copyOfRange(call.array(), call.bodyOffset(), call.bodyOffset() + call.bodyLength()))
                .containsExactly(1, 2, 3);
    }

    @Test
    void aSuccessCarriesItsOutboxAndAFailureNone() {
        ResultEnvelope result = new ResultEnvelope();
        ResultEnvelope.beginSuccess(out, 1, 2, 3, 4, OUTBOX).bytes(new byte[5]);
        assertThat(result.read(afterKind(EnvelopeKind.RESULT)).effects())
                .usingRecursiveComparison()
                .isEqualTo(OUTBOX);
        assertThat(result.bodyLength()).isEqualTo(5);

        ResultEnvelope.failure(out, 1, 2, 3, 4, 0, "boom");
        assertThat(result.read(afterKind(EnvelopeKind.RESULT)).failed()).isTrue();
        assertThat(result.effects()).isEmpty();
        assertThat(result.cause()).isEqualTo("boom");
    }

    private EnvelopeReader afterKind(EnvelopeKind kind) {
        EnvelopeReader in = new EnvelopeReader().wrap(out.array(), 0, out.length());
        assertThat(in.value(EnvelopeKind.class)).isEqualTo(kind);
        return in;
    }

    private static Object read(byte[] bytes, int length) {
        EnvelopeReader in = new EnvelopeReader().wrap(bytes, 0, length);
        return in.value(EnvelopeKind.class) == EnvelopeKind.TO_WORKER
                ? in.value(ToWorker.class)
                : in.value(ToFront.class);
    }
}
