package org.nexq.fuzz;

import static org.nexq.fuzz.Input.require;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.nexq.internal.launcher.inspect.decode.CaptureDecoder;
import org.nexq.internal.launcher.inspect.decode.Datagram;
import org.nexq.internal.launcher.inspect.decode.KnownGame;
import org.nexq.internal.prudp.packet.Packet;
import org.nexq.internal.prudp.packet.PacketFormat;
import org.nexq.model.Dialect;
import org.nexq.model.Game;
import org.nexq.model.Preset;

/** Feeds the decoder of captures with frames, and with well-formed packets that hold anything. Nothing may throw. */
public final class CapturesTarget {
    private static final InetSocketAddress CLIENT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);
    private static final InetSocketAddress SERVER = new InetSocketAddress(InetAddress.getLoopbackAddress(), 2);
    private static final List<Integer> LINK_TYPES = List.of(0, 1, 12, 113, 276);

    /** Those without encryption let the fuzzer reach RMC and the tickets. */
    private static final List<KnownGame> GAMES = Stream.of(Preset.WIIU, Preset.N3DS, Preset.FRIENDS, Preset.QUAZAL)
            .flatMap(preset -> Stream.of(
                    Game.builder(preset),
                    Game.builder(preset).dialect(dialect -> dialect.encryption(Dialect.Encryption.NONE))))
            .map(game -> game.keyDerivation(Game.KeyDerivation.SALTED).build())
            .map(game -> KnownGame.of("game", game, game.preset() != Preset.FRIENDS))
            .toList();

    private CapturesTarget() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        Input input = new Input(bytes);
        KnownGame game = input.pick(GAMES);
        CaptureDecoder decoder = new CaptureDecoder(
                List.of(game),
                Map.of(),
                known -> null,
                exchange -> require(exchange.cause().game().equals("game"), "a call is of its connection's game"));
        decoder.receive(encode(game, new Packet().reset(Packet.SYN, Packet.NEED_ACK), true));
        decoder.receive(encode(game, new Packet().reset(Packet.CONNECT, Packet.NEED_ACK), true));
        while (input.hasMore()) {
            Datagram datagram = switch (input.u8() % 4) {
                case 0 -> Datagram.of(input.pick(LINK_TYPES), Instant.EPOCH, input.chunk());
                case 1 -> datagram(input.flag(), input.chunk());
                default -> encode(game, packet(input), input.flag());
            };
            if (datagram != null) {
                decoder.receive(datagram);
            }
        }
        decoder.finish(true);
    }

    private static Packet packet(Input input) {
        Packet packet = new Packet().reset(input.u8() % 5, input.u8() & 0xF);
        packet.sequence = input.u8();
        packet.fragment = input.u8();
        packet.sessionId = input.u8();
        byte[] payload = input.chunk();
        return packet.payload(payload, 0, payload.length);
    }

    private static Datagram encode(KnownGame game, Packet packet, boolean fromClient) {
        packet.source = Packet.virtualPort(Packet.SECURE_STREAM, fromClient ? 15 : 1);
        packet.destination = Packet.virtualPort(Packet.SECURE_STREAM, fromClient ? 1 : 15);
        byte[] out = new byte[Packet.MAX_OVERHEAD + packet.payloadLength];
        PacketFormat format = game.game().preset() == Preset.WIIU ? game.v1() : game.v0();
        return datagram(fromClient, Arrays.copyOf(out, format.encode(packet, Packet.NONE, Packet.NONE, out, 0)));
    }

    private static Datagram datagram(boolean fromClient, byte[] payload) {
        return new Datagram(Instant.EPOCH, fromClient ? CLIENT : SERVER, fromClient ? SERVER : CLIENT, payload);
    }
}
