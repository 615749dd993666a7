package org.nexq.internal.envelope;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.nexq.api.CloseReason;
import org.nexq.api.Endpoint;
import org.nexq.api.LobbyEvent;
import org.nexq.internal.rmc.DeliveryClass;
import org.nexq.internal.status.Metric;

/** The bytes of {@code docs/envelopes.md}. A change here needs a new {@link EnvelopeKind#FORMAT_VERSION}. */
class EnvelopeLayoutTest {
    private static final Peer PEER =
            new Peer(1, 2, 3, Endpoint.SECURE, 4, new InetSocketAddress(InetAddress.getLoopbackAddress(), 5));
    private static final String PEER_BYTES = " 01 02 03 01 04 047f000001 05 00 ";
    private static final DirectoryEntry ENTRY = new DirectoryEntry(PEER, List.of("u"), Map.of("k", new byte[] {9}));
    private static final String ENTRY_BYTES = PEER_BYTES + "01 0175 01 016b 0109 ";
    private static final CommitId COMMIT = new CommitId(7, -1, 8, 0);
    private static final String COMMIT_BYTES = " 07 ffffffff0f 08 00 ";

    private final EnvelopeWriter out = new EnvelopeWriter();

    @Test
    void callsAndResults() {
        assertThat(EnvelopeKind.FORMAT_VERSION).isEqualTo(2);
        is(
                CallEnvelope.begin(out, 1, 300, 0, 0, 96, 2, PEER.encode(), null, false)
                        .bytes(new byte[] {9}),
                "00 01 ac02 00 00 60 02 0c" + PEER_BYTES + "00 0109");
        is(
                CallEnvelope.begin(out, 1, 2, 0, 0, 3, 4, new byte[0], new CallEnvelope.TokenDue(), false),
                "00 01 02 00 00 03 04 00 01");
        is(
                CallEnvelope.begin(
                        out,
                        1,
                        2,
                        0,
                        0,
                        3,
                        4,
                        new byte[0],
                        new CallEnvelope.HppProof(new byte[] {5}, new byte[] {6}, "t"),
                        false),
                "00 01 02 00 00 03 04 00 02 0105 0106 0174");
        is(
                ResultEnvelope.beginSuccess(out, 1, 2, 3, 4, List.of(new Effect.TokenShown(6)))
                        .bytes(new byte[] {9}),
                "01 01 02 03 04 00 01 0506 0109");
        is(ResultEnvelope.failure(out, 1, 2, 3, 4, 5, "c"), "01 01 02 03 04 8580808008 0163");
    }

    @Test
    void messagesToAWorker() {
        is(new ToWorker.Activate(7).encode(out), "02 00 07");
        is(new ToWorker.RunEvent(1, 2, 0, "p", new Event.Job("j")).encode(out), "02 01 01 02 00 0170 04 016a");
        is(new ToWorker.Answered(1, new QueryAnswer.Count(2)).encode(out), "02 02 01 01 02");
        is(new ToWorker.Interrupt(1, 2).encode(out), "02 03 01 02");
        is(new ToWorker.Report().encode(out), "02 04");
        is(new ToWorker.SetLogLevel("a", "b").encode(out), "02 05 0161 0162");
        is(new ToWorker.Exit(true).encode(out), "02 06 01");
        is(new ToWorker.Isolated(true).encode(out), "02 07 01");
        is(new ToWorker.Operate(1, 2, 0, new Operation.ReadAccess(3)).encode(out), "02 09 01 02 00 05 03");
        is(new ToWorker.Recover(1, 2, COMMIT).encode(out), "02 08 01 02" + COMMIT_BYTES);
    }

    @Test
    void messagesToTheFront() {
        is(new ToFront.Ask(1, 0, new FrontQuery.CountOnline()).encode(out), "03 00 01 00 03");
        is(new ToFront.Apply(0, List.of()).encode(out), "03 01 00 00");
        is(
                new ToFront.Stats(
                                1,
                                2,
                                "s",
                                List.of(),
                                List.of(Metric.gauge("n", "h", 0).with("a", "b")))
                        .encode(out),
                "03 02 01 02 0173 00 01 016e 0168 01 01 0161 0162 00");
        is(new ToFront.Leaving().encode(out), "03 03");
        is(new ToFront.LoggedError("e").encode(out), "03 04 0165");
        is(new ToFront.EndCommit(COMMIT, true, List.of()).encode(out), "03 05" + COMMIT_BYTES + "01 00");
    }

    @Test
    void effectsAndEvents() {
        is(new Effect.SetStationUrls(1, List.of("u")), "00 01 01 0175");
        is(new Effect.SetAttribute(1, "k", new byte[] {9}), "01 01 016b 01 0109");
        is(new Effect.SetSubscribed(1, "t", true), "02 01 0174 01");
        is(new Effect.Disconnect(1, true), "03 01 01");
        is(
                new Effect.Push(
                        new Audience.Topic("t"), 14, 1, "P", "M", new byte[] {9}, null, DeliveryClass.TRACKED, "p", 7),
                "04 02 0174 0e 01 0150 014d 0109 00 02 0170 07");
        is(new Event.Connected(PEER), "00" + PEER_BYTES);
        is(new Event.Closed(ENTRY, CloseReason.KICKED), "01" + ENTRY_BYTES + "02");
        is(new Event.ConnectionsLost(1, 2), "02 01 02");
        is(new Event.DeliveryReport(1, 2, 3, true), "03 01 02 03 01");
    }

    @Test
    void operationsAndReports() {
        is(new Operation.Command("p", "n", List.of("a")), "00 0170 016e 01 0161");
        is(new Operation.Ban("g", 1, 2, "r"), "01 0167 01 02 0172");
        is(new Operation.Unban("g", 1), "02 0167 01");
        is(new Operation.ListBans("g", 1), "03 0167 01");
        is(new Operation.SetMaintenance("g", true), "04 0167 01");
        is(
                new Operation.WriteHistory(List.of(new HistoryEntry(1, "g", 2, "t", 3, "o", Map.of("k", "v")))),
                "06 01 01 0167 02 0174 03 016f 01 016b 0176");
        is(new Operation.ReadHistory("g", 1, 2, 3, 4), "07 0167 01 02 03 04");
        is(new Operation.EraseHistory("g", 1), "08 0167 01");
        is(new Operation.ListOtherPlugins("g", List.of("p")), "09 0167 01 0170");
        is(new AccessList(1, List.of(new AccessList.Ban("g", 2, 3)), List.of("g")), "01 01 0167 02 03 01 0167");
        is(new Effect.AddHistory(1, "t", Map.of()), "06 01 0174 00");
        is(new Effect.Announce(LobbyEvent.Kind.EJECTED, 1, 2), "07 03 01 02");
        is(new Event.Lobby(LobbyEvent.Kind.ENDED, 1, 2), "05 04 01 02");
        is(new FrontQuery.Admit(2, 1, null), "0d 02 01 00");
        is(new QueryAnswer.Refused(1), "06 01");
    }

    @Test
    void queriesAndAnswers() {
        is(new FrontQuery.ByConnection(1), "00 01");
        is(new FrontQuery.ByClientId(1), "01 01");
        is(new FrontQuery.ByPids(List.of(7L)), "02 01 07");
        is(new FrontQuery.ListOnline(1, 2), "04 01 02");
        is(new FrontQuery.SecureServer(), "05");
        is(new FrontQuery.Reach(List.of(new Audience.OneConnection(7), new Audience.Player(8))), "06 02 0007 0108");
        is(new FrontQuery.Acquire("l", 1, 2, 3, 4), "07 016c 01 02 03 04");
        is(new FrontQuery.BeginDerivation(1), "08 01");
        is(new FrontQuery.EndDerivation(), "09");
        is(new FrontQuery.BeginCommit(), "0a");
        is(new FrontQuery.LeaveGroup(1), "0b 01");
        is(new FrontQuery.EnterGroup(1, true), "0c 01 01");
        is(new FrontQuery.EnterPartition(1, 2), "0e 01 02");
        is(new QueryAnswer.Entries(List.of(ENTRY)), "00 01" + ENTRY_BYTES);
        is(new QueryAnswer.Address("h", 1), "02 0168 01");
        is(new QueryAnswer.Unavailable("w"), "03 0177");
        is(new QueryAnswer.Granted(true), "04 01");
        is(new QueryAnswer.Commit(COMMIT), "05" + COMMIT_BYTES);
    }

    private void is(Record part, String hex) {
        is(out.reset().value(part), hex);
    }

    private static void is(EnvelopeWriter written, String hex) {
        assertThat(HexFormat.of().formatHex(written.toByteArray())).isEqualTo(hex.replace(" ", ""));
    }
}
