package org.nexq.internal.launcher.inspect.decode;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.engine.setup.PluginHost;
import org.nexq.internal.launcher.inspect.trace.Exchange;
import org.nexq.internal.prudp.packet.Packet;
import org.nexq.internal.prudp.packet.V0Format;
import org.nexq.internal.prudp.packet.V1Format;

/** Turns a capture's datagrams into calls. Past its limits it gives up the connections that have been silent longest. */
public final class CaptureDecoder {
    private static final int MAX_CONNECTIONS = 20_000;
    private static final long MAX_HELD_BYTES = 64 << 20;
    private static final int V1_PORTS = 6;
    private static final int TYPE_AND_ACK = 0x1F;

    enum Loss {
        NO_KEY("Secure connections that were skipped for want of their login or password"),
        NO_HANDSHAKE("Packets that were skipped because the capture lacks the start of their connection"),
        GAP("Connections that were read only up to a packet that the capture lacks"),
        BAD_SIGNATURE("Packets that were skipped because their signature is wrong"),
        SHORTENED("Packets that the capture holds only in part; capture with tcpdump -s 0"),
        NOT_RMC("Messages that were not RMC, as happens when the config has the wrong encryption or compression");

        final String label;

        Loss(String label) {
            this.label = label;
        }
    }

    private record Route(InetSocketAddress client, InetSocketAddress server, byte clientPort, byte serverPort) {
        Route reversed() {
            return new Route(
                    /* client= */ server,
                    /* server= */ client,
                    /* clientPort= */ serverPort,
                    /* serverPort= */ clientPort);
        }
    }

    final SessionKeys keys;
    private final List<KnownGame> games;
    private final Function<KnownGame, @Nullable PluginHost> hosts;
    private final Consumer<Exchange> exchanges;
    private final Map<Route, CapturedConnection> connections = new LinkedHashMap<>(16, 0.75f, true);
    private final Map<Loss, Long> losses = new EnumMap<>(Loss.class);
    private long heldBytes;
    private long lastConnectionId;
    private boolean foundAny;

    /** Of the {@code games} that fit a connection, the first is taken. */
    public CaptureDecoder(
            List<KnownGame> games,
            Map<Long, String> passwords,
            Function<KnownGame, @Nullable PluginHost> hosts,
            Consumer<Exchange> exchanges) {
        this.games = games;
        this.hosts = hosts;
        this.exchanges = exchanges;
        keys = new SessionKeys(passwords);
    }

    public void receive(Datagram datagram) {
        byte[] bytes = datagram.payload();
        boolean v1 = V1Format.begins(bytes, 0, bytes.length);
        int ports = v1 ? V1_PORTS : 0;
        if (bytes.length <= ports + 2) {
            return;
        }
        Route route = new Route(datagram.from(), datagram.to(), bytes[ports], bytes[ports + 1]);
        CapturedConnection connection = connections.get(route);
        boolean fromClient = connection != null;
        if (!fromClient) {
            connection = connections.get(route.reversed());
        }
        if (connection != null) {
            heldBytes -= connection.heldBytes();
            connection.receive(datagram, fromClient);
            heldBytes += connection.heldBytes();
        } else if (v1 ? (bytes[ports + 2] & TYPE_AND_ACK) == Packet.SYN : V0Format.mayBeSyn(bytes, 0, bytes.length)) {
            begin(route, bytes);
        } else if (v1) {
            count(Loss.NO_HANDSHAKE);
        }
        Iterator<CapturedConnection> quietestFirst = connections.values().iterator();
        while (connections.size() > MAX_CONNECTIONS || heldBytes > MAX_HELD_BYTES) {
            finish(quietestFirst.next());
            quietestFirst.remove();
        }
    }

    /**
     * Reports the calls that are still open, and returns a sentence for each thing that could not be read. {@code
     * whole} says whether the file was read to its end.
     */
    public List<String> finish(boolean whole) {
        connections.values().forEach(this::finish);
        List<String> problems = new ArrayList<>(keys.problems());
        losses.forEach((loss, count) -> problems.add(loss.label + ": " + count + "."));
        if (!foundAny && whole && !losses.containsKey(Loss.SHORTENED)) {
            problems.add(
                    "The capture has no start of a PRUDP connection over UDP. Begin to capture before the game goes online.");
        }
        return problems;
    }

    void report(Exchange exchange) {
        exchanges.accept(exchange);
    }

    void count(Loss loss) {
        losses.merge(loss, 1L, Long::sum);
    }

    long nextConnectionId() {
        return ++lastConnectionId;
    }

    @Nullable
    PluginHost hostOf(KnownGame game) {
        return hosts.apply(game);
    }

    private void begin(Route route, byte[] syn) {
        List<KnownGame> fitting =
                games.stream().filter(game -> game.fitsSyn(syn)).toList();
        if (!fitting.isEmpty()) {
            connections.put(route, new CapturedConnection(this, route.client, fitting));
            foundAny = true;
        }
    }

    private void finish(CapturedConnection connection) {
        heldBytes -= connection.heldBytes();
        connection.finish();
    }
}
