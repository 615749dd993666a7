package org.nexq.internal.launcher.inspect.doctor;

import java.io.IOException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.NetworkChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.nexq.api.store.StoreException;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.config.ListenConfig;
import org.nexq.internal.config.Ports;
import org.nexq.internal.config.Units;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.status.FrontStatus;
import org.nexq.internal.store.Store;
import org.nexq.model.Dialect;

/**
 * Checks the store, the ports and the socket buffers. It sends nothing to any client.
 *
 * @param status null if no server is running
 */
record MachineChecks(
        Config config,
        List<GameConfig> games,
        StateDirectory state,
        @Nullable FrontStatus status) {
    private static final Path RECEIVE_BUFFER_LIMIT = Path.of("/proc/sys/net/core/rmem_max");

    List<Finding> store() {
        List<Finding> findings = new ArrayList<>();
        String outage = status == null ? null : status.storeOutage();
        if (outage == null && (config.store().url() != null || Files.exists(state.database()))) {
            try (Store store = Store.of(config, state)) {
                store.pendingMigrations(Map.of());
            } catch (StoreException e) {
                outage = e.getMessage();
            }
        }
        if (outage != null) {
            findings.add(
                    new Finding("The store is unavailable: " + outage, "Check store.url, and that the database runs."));
        }
        long freeBytes = state.root().toFile().getUsableSpace();
        if (Files.exists(state.root()) && freeBytes < config.store().minFreeDisk()) {
            findings.add(new Finding(
                    "The disk of " + state + " has only " + Units.formatBytes(freeBytes) + " free.",
                    "Free some, or files and calls will be refused."));
        }
        if (status != null) {
            FrontStatus.describe(status.outages())
                    .forEach(text -> findings.add(new Finding(
                            "A plugin cannot reach its service: " + text, "Check that plugin's settings.")));
        }
        return findings;
    }

    List<Finding> ports() {
        List<Finding> findings = new ArrayList<>();
        if (status == null) {
            Ports.of(config).stream()
                    .map(MachineChecks::tryToBind)
                    .flatMap(Optional::stream)
                    .forEach(findings::add);
        }
        List<GameConfig> onLoopback =
                games.stream().filter(game -> game.listen().isLoopback()).toList();
        if (!onLoopback.isEmpty()) {
            findings.add(explainLoopback(onLoopback));
        }
        for (GameConfig game : games) {
            ListenConfig listen = game.listen();
            if (!listen.isLoopback()
                    && status != null
                    && total("nexq_received_bytes_total", game) + total("nexq_socket_faults_total", game) == 0) {
                findings.add(new Finding(
                        "Nothing has reached " + nameOf(game) + " since the server started.",
                        "Check that the client is sent to " + listen.publicHost() + ":" + listen.authPort()
                                + ", and that no firewall stops "
                                + (game.game().dialect().version() == Dialect.Version.LITE ? "TCP" : "UDP")
                                + " to that port. Only " + game.key("game.preset") + ": switch listens on TCP."));
            }
        }
        return findings;
    }

    List<Finding> socketBuffers() throws IOException {
        List<Finding> findings = new ArrayList<>();
        int wantedBytes = games.stream()
                .mapToInt(game -> game.listen().socketBuffer())
                .max()
                .orElse(0);
        String advice =
                "Raise the kernel's net.core.rmem_max and net.core.wmem_max to " + wantedBytes + ", and restart.";
        long grantedBytes = Files.isReadable(RECEIVE_BUFFER_LIMIT)
                ? Long.parseLong(Files.readAllLines(RECEIVE_BUFFER_LIMIT).get(0).strip())
                : wantedBytes;
        if (grantedBytes < wantedBytes) {
            findings.add(new Finding(
                    "The kernel grants a socket " + Units.formatBytes(grantedBytes)
                            + " of buffer, and listen.socket-buffer asks for " + Units.formatBytes(wantedBytes)
                            + ". That matters from about a thousand players.",
                    advice));
        }
        for (GameConfig game : games) {
            long drops = total("nexq_kernel_drops_total", game);
            if (drops > 0) {
                findings.add(new Finding(
                        "The kernel has dropped " + drops + " datagrams for " + nameOf(game)
                                + ", because a socket's buffer was full.",
                        grantedBytes < wantedBytes ? advice : "Raise " + game.key("listen.socket-buffer") + "."));
            }
        }
        return findings;
    }

    private static Finding explainLoopback(List<GameConfig> games) {
        String names = games.stream().map(MachineChecks::nameOf).collect(Collectors.joining(", "));
        String hosts =
                games.stream().map(game -> game.listen().host()).distinct().collect(Collectors.joining(", "));
        boolean one = games.size() == 1;
        return new Finding(
                "Only this machine can reach " + names + (one ? ", since it listens on " : ", since they listen on ")
                        + hosts + ".",
                one
                        ? "For a console, set " + games.get(0).key("listen.host") + ": 0.0.0.0."
                        : "For a console, set listen.host: 0.0.0.0, at the top level or for each game.");
    }

    private static Optional<Finding> tryToBind(Ports.Listener port) {
        try (NetworkChannel socket = port.tcp() ? ServerSocketChannel.open() : DatagramChannel.open()) {
            socket.bind(port.address());
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(new Finding(
                    "Cannot listen on %s port %d: %s."
                            .formatted(
                                    port.tcp() ? "TCP" : "UDP", port.address().getPort(), e.getMessage()),
                    "Stop the program that has it, or change " + port.key() + "."));
        }
    }

    private long total(String metric, GameConfig game) {
        return status == null
                ? 0
                : status.metrics().stream()
                        .filter(each -> each.name().equals(metric)
                                && each.labels().getOrDefault("game", "").equals(game.name()))
                        .mapToLong(each -> (long) each.value())
                        .sum();
    }

    private static String nameOf(GameConfig game) {
        return game.isNamed() ? game.name() : "the server";
    }
}
