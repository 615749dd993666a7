package org.nexq.internal.front.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.nexq.api.Endpoint;
import org.nexq.internal.envelope.DirectoryEntry;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.status.NodeState;

/** The bytes of {@code docs/envelopes.md}. A change here needs a new {@link Frame#FORMAT_VERSION}. */
class FrameLayoutTest {
    @Test
    void frames() {
        assertThat(Frame.FORMAT_VERSION).isEqualTo(2);
        is(new Frame.Hello(1, "n", "h", 2, NodeState.DRAINING, 3, 4), "00 01 016e 0168 02 02 03 04");
        is(new Frame.Chunk(1, 2, 3, new byte[] {9}), "01 01 02 03 0109");
        is(new Frame.Ack(1, 2, 3), "02 01 02 03");
        is(new Frame.Lapsed(1, 2), "03 01 02");
    }

    @Test
    void notices() {
        Peer peer = new Peer(1, 2, 3, Endpoint.SECURE, 4, new InetSocketAddress(InetAddress.getLoopbackAddress(), 5));
        is(
                new Notice.Present(new DirectoryEntry(peer, List.of(), Map.of()), 6, 7),
                "00 01 02 03 01 04 047f000001 05 00 00 00 06 07");
        is(new Notice.Gone(1), "01 01");
        is(new Notice.Apply(new Effect.Disconnect(1, false)), "02 03 01 00");
        is(new Notice.Revoked(1, Instant.EPOCH.plusNanos(2), true), "03 01 02 01");
    }

    private static void is(Record part, String hex) {
        EnvelopeWriter out = new EnvelopeWriter();
        out.value(part);
        assertThat(HexFormat.of().formatHex(out.toByteArray())).isEqualTo(hex.replace(" ", ""));
    }
}
