package org.nexq.internal.launcher.inspect.decode;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Endpoint;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.prudp.PassiveReceiver;
import org.nexq.internal.prudp.packet.Packet;
import org.nexq.model.Dialect;

/** The packets between one client's virtual port and one server's, from a SYN on. */
final class CapturedConnection {
    private final CaptureDecoder capture;
    private final InetSocketAddress client;
    private final Packet packet = new Packet();

    /** The games that its SYN fits, likeliest first. Later packets narrow them down to one. */
    private List<KnownGame> games;

    private byte[] serverSignature = Packet.NONE;
    private byte[] clientSignature = Packet.NONE;
    private final Set<Boolean> verifiedDirections = new HashSet<>();
    private @Nullable List<Object> connect;
    private int minorVersion;
    private SessionKeys.@Nullable Login login;
    private boolean readable;
    private @Nullable Streams streams;

    private record Streams(PassiveReceiver fromClient, PassiveReceiver fromServer, CapturedCalls calls) {}

    CapturedConnection(CaptureDecoder capture, InetSocketAddress client, List<KnownGame> games) {
        this.capture = capture;
        this.client = client;
        this.games = games;
    }

    void receive(Datagram datagram, boolean fromClient) {
        byte[] bytes = datagram.payload();
        for (int at = 0; at < bytes.length; ) {
            at = games.get(0).read(bytes, at, packet);
            if (at < 0) {
                return;
            }
            if (packet.type == Packet.SYN) {
                if (!fromClient) {
                    serverSignature = packet.connectionSignature.clone();
                }
            } else if (packet.type == Packet.CONNECT) {
                if (fromClient) {
                    onConnect();
                } else {
                    minorVersion = packet.minorVersion;
                }
            } else if (readable) {
                onData(datagram, fromClient);
            }
        }
    }

    /** Reports what is left of the connection. A new CONNECT may follow. */
    void finish() {
        if (streams != null) {
            streams.calls.finish();
            if (streams.fromClient.hasGap() || streams.fromServer.hasGap()) {
                capture.count(CaptureDecoder.Loss.GAP);
            }
        }
        streams = null;
    }

    long heldBytes() {
        return streams == null
                ? 0
                : streams.fromClient.heldBytes() + streams.fromServer.heldBytes() + streams.calls.heldBytes();
    }

    private void onConnect() {
        // A resend may have another payload, since Cemu draws its check value anew for each.
        List<Object> identity = List.of(
                packet.sessionId, ByteBuffer.wrap(packet.connectionSignature.clone()), packet.firstUnreliableId);
        if (identity.equals(connect)) {
            return;
        }
        finish();
        connect = identity;
        clientSignature = packet.connectionSignature.clone();
        verifiedDirections.clear();
        minorVersion = packet.minorVersion;
        login = games.stream()
                .map(known -> capture.keys.find(
                        known.game(), PassiveReceiver.openHandshake(known.game().dialect(), packet)))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        readable = login != null || packet.payloadLength == 0;
        if (login != null) {
            games = List.of(login.game());
        } else if (!readable) {
            capture.count(CaptureDecoder.Loss.NO_KEY);
        }
    }

    private void onData(Datagram datagram, boolean fromClient) {
        if (streams == null) {
            if (login == null && games.size() > 1 && !(fromClient && carriesData())) {
                return;
            }
            streams = open(login == null ? identify(datagram.payload()) : login.game());
        }
        if (isForged(datagram.payload(), fromClient)) {
            capture.count(CaptureDecoder.Loss.BAD_SIGNATURE);
            return;
        }
        CapturedCalls calls = streams.calls;
        (fromClient ? streams.fromClient : streams.fromServer)
                .receive(packet, message -> calls.onMessage(datagram.time(), message, fromClient));
    }

    /** Only such a packet's signature depends on the access key in every dialect. */
    private boolean carriesData() {
        return packet.type == Packet.DATA && packet.payloadLength > 0 && !packet.has(Packet.ACK | Packet.MULTI_ACK);
    }

    /** A signature counts only once one has fitted in that direction, since the game or its rule may be a guess. */
    private boolean isForged(byte[] datagram, boolean fromClient) {
        if (!carriesData()) {
            return false;
        }
        byte[] key = login == null ? Packet.NONE : login.sessionKey();
        if (games.get(0).formatOf(datagram).verify(packet, key, fromClient ? serverSignature : clientSignature)) {
            verifiedDirections.add(fromClient);
            return false;
        }
        return verifiedDirections.contains(fromClient);
    }

    /** A version 0 SYN shows only the sum of the access key's bytes, and the first DATA packet the whole key. */
    private KnownGame identify(byte[] datagram) {
        KnownGame found = games.stream()
                .filter(known -> known.guessed()
                        || known.formatOf(datagram) == known.v1()
                        || known.v0().verify(packet, Packet.NONE, serverSignature))
                .findFirst()
                .orElse(games.get(0));
        games = List.of(found);
        return found;
    }

    private Streams open(KnownGame game) {
        byte[] key = login == null ? Packet.NONE : login.sessionKey();
        Peer peer = new Peer(
                capture.nextConnectionId(),
                0,
                login == null ? 0 : login.pid(),
                login == null ? Endpoint.AUTH : Endpoint.SECURE,
                minorVersion,
                client);
        Dialect dialect = game.game().dialect();
        return new Streams(
                new PassiveReceiver(dialect, key, true),
                new PassiveReceiver(dialect, key, false),
                new CapturedCalls(capture, game, peer));
    }
}
