package org.nexq.internal.prudp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.nexq.internal.prudp.packet.Packet.ACK;
import static org.nexq.internal.prudp.packet.Packet.HAS_SIZE;

import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.nexq.internal.kerberos.ConnectRequest;
import org.nexq.internal.prudp.packet.Packet;
import org.nexq.model.Dialect;
import org.nexq.model.Game;
import org.nexq.model.Preset;
import org.nexq.model.Toggle;

class HandshakeTest {
    @ParameterizedTest
    @EnumSource
    void repeatsAfterLostAcksGetIdenticalAnswersAndOneConnection(TestDialect variant) {
        ServerRig rig = new ServerRig(variant);
        ScriptedClient peer = rig.peer();
        assertThat(peer.syn().bytes).isEqualTo(peer.syn().bytes);

        Packet connect = peer.secureConnectPacket(rig.wallClock, 1000, 1000, 7);
        peer.send(connect, peer.data("before"));
        Packet first = peer.take().get(0);
        rig.wallClock = rig.wallClock.plusSeconds(600);
        peer.send(connect);

        assertThat(peer.take().get(0).bytes).isEqualTo(first.bytes);
        peer.send(peer.data("after"));
        assertThat(rig.messages).containsExactly("before", "after");
        assertThat(rig.events).containsExactly("connect");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "LITE")
    void secureConnectThatDiffersOnlyInItsCheckValueIsARepeat(TestDialect variant) {
        ServerRig rig = new ServerRig(variant);
        ScriptedClient peer = rig.peer();
        Packet first = peer.secureConnectPacket(rig.wallClock, 1000, 1000, 7);
        peer.send(peer.connectPacketWithCheck(1000, 41), peer.data("before"));
        peer.take();
        peer.send(first);

        byte[] answer = new Payloads(rig.game.dialect(), Limits.DEFAULT)
                .openHandshake(peer.take().get(0));
        assertThat(answer).isEqualTo(ConnectRequest.response(7));
        peer.send(peer.data("after"));
        assertThat(rig.messages).containsExactly("before", "after");
        assertThat(rig.events).containsExactly("connect");

        rig.pass(100);
        peer.take();
        peer.sessionId++;
        peer.send(peer.connectPacketWithCheck(1000, 42));
        peer.take();
        peer.send(peer.secureConnectPacket(rig.wallClock, 1000, 1000, 42));
        assertThat(rig.events)
                .as("another session id, then another ticket")
                .containsExactly("connect", "close REPLACED", "connect", "close REPLACED", "connect");
    }

    @ParameterizedTest
    @CsvSource({"V0, v0", "V1, v1"})
    void preset3dsAnswersBothVersions(Dialect.Version version, String name) {
        ServerRig rig = new ServerRig(TestDialect.V0_GAMES);
        rig.echo = true;
        ScriptedClient peer =
                rig.peer(TestDialect.V0_GAMES.with(d -> d.version(version)), new InetSocketAddress("192.0.2.1", 9));
        peer.connect().send(peer.data("call"));

        assertThat(rig.game.preset()).isEqualTo(Preset.N3DS);
        assertThat(rig.connection().session.format.getClass().getSimpleName()).startsWithIgnoringCase(name);
        assertThat(peer.takeNames()).containsExactly("DATA ack 2", "DATA 1");
    }

    @ParameterizedTest
    @EnumSource
    void acksHaveTheFormThatClientsInsistOn(TestDialect variant) {
        ScriptedClient peer = new ServerRig(variant).peer();
        Packet synAck = peer.syn();
        assertThat(List.of(synAck.flags, synAck.sessionId, synAck.sequence)).containsExactly(ACK | HAS_SIZE, 0, 0);

        peer.send(peer.connectPacket(Packet.NONE));
        Packet ack = peer.take().get(0);
        assertThat(List.of(ack.flags, ack.sequence, ack.payloadLength)).containsExactly(ACK | HAS_SIZE, 1, 0);
        assertThat(ack.connectionSignature).containsOnly(0);
    }

    @ParameterizedTest
    @CsvSource({"V1, 0, 0", "V1, 4, 4", "V1, 6, 6", "V1, 9, 6", "LITE, 5, 5"})
    void answersTheLowerMinorVersionAndNoFunctionBits(TestDialect variant, int offered, int agreed) {
        ServerRig rig = new ServerRig(variant);
        ScriptedClient peer = rig.peer();
        peer.minorVersion = offered;
        Packet syn = peer.synPacket();
        syn.functions = 1;
        peer.send(syn);

        Packet ack = peer.take().get(0);
        assertThat(HexFormat.of().formatHex(ack.bytes)).contains("0004" + "0" + agreed + "000000" + "0110");
        peer.connect();
        assertThat(rig.connection().minorVersion()).isEqualTo(agreed);
    }

    @Test
    void legacyAndModernSignaturesBothCompleteACallBelowMinorTwo() {
        ServerRig rig = new ServerRig(TestDialect.V1);
        rig.echo = true;
        for (boolean legacy : new boolean[] {true, false}) {
            ScriptedClient peer = rig.peer();
            peer.minorVersion = 1;
            peer.legacy = legacy;
            peer.send(peer.secureConnectPacket(rig.wallClock, 1000, 1000, 7), peer.data("call"));
            assertThat(peer.takeNames()).containsExactly("CONNECT ack 1", "DATA ack 2", "DATA 1");
        }
    }

    @ParameterizedTest
    @CsvSource({"AUTO, 2, true", "OFF, 1, true", "ON, 1, false"})
    void refusesTheSignatureRuleThatDoesNotApply(Toggle setting, int minorVersion, boolean legacy) {
        ServerRig rig = new ServerRig(TestDialect.V1.with(d -> d.legacySignature(setting)), Limits.DEFAULT);
        ScriptedClient peer = rig.peer();
        peer.minorVersion = minorVersion;
        peer.legacy = legacy;
        peer.syn();
        peer.send(peer.connectPacket(Packet.NONE));

        assertThat(rig.dropped(Drop.BAD_SIGNATURE)).isOne();
        ServerRig.assertEmpty(rig.server);
    }

    @Test
    void legacyConnectsFromForgedAddressesLeaveHalfOfTheTableToOthers() {
        ServerRig rig = new ServerRig(
                TestDialect.V1.game,
                new Limits(1000, 1000, Limits.DEFAULT.messageTime(), 1000, 8, 8000, 80_000, 10, 10, false));
        for (int i = 0; i < 20; i++) {
            ScriptedClient forger = rig.peer();
            forger.legacy = true;
            forger.minorVersion = 0;
            forger.send(forger.connectPacket(Packet.NONE));
        }
        assertThat(rig.dropped(Drop.CONNECTION_LIMIT)).isEqualTo(15);

        rig.peer().connect();
        assertThat(rig.server.connections()).isEqualTo(6);
    }

    @Test
    void legacyConnectCannotDisplaceAConnectionThatProvedItsAddress() {
        ServerRig rig = new ServerRig(TestDialect.V1);
        ScriptedClient forger = rig.peer(rig.game, rig.peer().connect().address);
        forger.legacy = true;
        forger.minorVersion = 0;
        forger.sessionId = 1;
        forger.send(forger.connectPacket(Packet.NONE));

        assertThat(rig.dropped(Drop.BAD_SIGNATURE)).isOne();
        assertThat(rig.events).containsExactly("connect");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "V1_LEGACY")
    void connectionSignatureIsWorthlessFromAnotherAddress(TestDialect variant) {
        ServerRig rig = new ServerRig(variant);
        ScriptedClient honest = rig.peer();
        honest.syn();
        rig.peer().sendRaw(honest.encode(honest.connectPacket(Packet.NONE)));

        assertThat(rig.dropped(Drop.BAD_SIGNATURE)).isOne();
        ServerRig.assertEmpty(rig.server);
    }

    @ParameterizedTest
    @EnumSource
    void wrongAccessKeyGetsNoConnection(TestDialect variant) {
        ServerRig rig = new ServerRig(variant);
        ScriptedClient honest = rig.peer();
        honest.syn();
        ScriptedClient stranger =
                rig.peer(rig.game.toBuilder().accessKey("12345678").build(), honest.address);
        stranger.serverSignature = honest.serverSignature;
        stranger.send(stranger.connectPacket(Packet.NONE));

        assertThat(rig.dropped(Drop.BAD_SIGNATURE) + rig.dropped(Drop.BAD_CHECKSUM))
                .isOne();
        ServerRig.assertEmpty(rig.server);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "LITE")
    void synKeepsASessionAndADifferentConnectReplacesIt(TestDialect variant) {
        ServerRig rig = new ServerRig(variant);
        ScriptedClient peer = rig.peer().connect();
        peer.syn();
        assertThat(rig.connection().isOpen()).isTrue();

        ScriptedClient restarted = rig.peer(rig.game, peer.address);
        restarted.ownSignature[0]++;
        restarted.connect().send(restarted.data("fresh"));

        assertThat(rig.events).containsExactly("connect", "close REPLACED", "connect");
        assertThat(rig.messages).containsExactly("fresh");
        assertThat(rig.server.tableSize()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"V1, 15", "QUAZAL, 15", "LITE, 31"})
    void oneSocketHoldsAConnectionForEachVirtualPortAndStreamType(TestDialect variant, int highestPort) {
        ServerRig rig = new ServerRig(variant);
        rig.echo = true;
        List<ScriptedClient> peers =
                Stream.generate(() -> rig.peer("2001:db8::1", 9)).limit(3).toList();
        peers.forEach(peer -> peer.port = highestPort);
        peers.get(1).port--;
        peers.get(2).streamType = Packet.OLD_SECURE_STREAM;
        peers.forEach(ScriptedClient::connect);

        for (ScriptedClient peer : peers) {
            peer.send(peer.data("call"));
            assertThat(peer.takeNames()).containsExactly("DATA ack 2", "DATA 1");
        }
        assertThat(rig.server.connections()).isEqualTo(3);
        assertThat(rig.connection().address()).isEqualTo(new InetSocketAddress("2001:db8::1", 9));
    }

    @Test
    void servesV0AndV1OnOnePort() {
        ServerRig rig = new ServerRig(TestDialect.V1);
        rig.peer().connect();
        ScriptedClient old = rig.peer(TestDialect.V0_GAMES.game, new InetSocketAddress("192.0.2.2", 9));
        old.connect().send(old.data("old"));

        assertThat(rig.connections)
                .extracting(connection -> connection.session.format.getClass().getSimpleName())
                .containsExactly("V1Format", "V0Format");
        assertThat(rig.messages).containsExactly("old");
    }

    @Test
    void ignoresPortsAndStreamTypesThatAreNotServed() {
        ServerRig rig = new ServerRig(TestDialect.QUAZAL);
        ScriptedClient peer = rig.peer();
        peer.serverPort = 3;
        peer.send(peer.synPacket());
        peer.serverPort = 1;
        peer.streamType = 7;
        peer.send(peer.synPacket());

        assertThat(peer.take()).isEmpty();
        assertThat(rig.dropped(Drop.UNKNOWN_PORT)).isEqualTo(2);
    }

    @Test
    void quazalSynWithALongChecksumGetsOneBackAndNoPayload() {
        Game game = Game.builder(Preset.QUAZAL)
                .accessKey("hhhi")
                .dialect(d -> d.v0ChecksumSize(4))
                .build();
        ScriptedClient peer = new ServerRig(game, Limits.DEFAULT).peer();
        peer.streamType = Packet.OLD_SECURE_STREAM;
        peer.sendRaw(HexFormat.of().parseHex("3f3120" + "00".repeat(11) + "e0312000"));

        Packet ack = peer.take().get(0);
        assertThat(ack.payloadLength).isZero();
        assertThat(ack.bytes.length - ack.payloadOffset).isEqualTo(4);
    }

    @Test
    void stoppedServerTakesNoNewConnectionsAndKeepsTheOld() {
        ServerRig rig = new ServerRig(TestDialect.V1);
        ScriptedClient old = rig.peer().connect();
        ScriptedClient late = rig.peer();
        late.syn();
        rig.server.setAccepting(false);
        late.send(late.synPacket(), late.connectPacket(Packet.NONE));
        old.send(old.data("still here"));

        assertThat(late.take()).isEmpty();
        assertThat(rig.dropped(Drop.NOT_ACCEPTING)).isEqualTo(2);
        assertThat(rig.messages).containsExactly("still here");
    }
}
