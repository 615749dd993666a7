package org.nexq.internal.front.control;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.lane.LaneStore;
import org.nexq.internal.log.Logging;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.Release;
import org.nexq.internal.router.Router;
import org.nexq.internal.status.ConnectionList;
import org.nexq.internal.status.FrontStatus;
import org.nexq.internal.status.Metric;

/** What operators and the supervisor can see and do. */
public record OperatorCommands(
        Router router,
        List<HostedGame> games,
        LaneStore lanes,
        WorkerConnections workers,
        RecentEvents recent,
        Operations operations,
        long startedNs) {
    private static final int MAX_ROWS = 100_000;

    /** Returns the reply, or throws a {@link Failure}. */
    Object serve(ControlRequest request) {
        if (request instanceof ControlRequest.Status status) {
            return status(status.detailed());
        } else if (request instanceof ControlRequest.Connections connections) {
            return connections(connections);
        } else if (request instanceof ControlRequest.Kick kick) {
            Long pid = kick.pid();
            long connection = Objects.requireNonNullElse(kick.connection(), 0L);
            return named(kick.game())
                    .mapToInt(game -> pid != null ? game.kickPlayer(pid) : game.kickConnection(connection))
                    .sum();
        } else if (request instanceof ControlRequest.Failures) {
            return games.stream()
                    .flatMap(game -> game.failures().list().stream())
                    .toList();
        } else if (request instanceof ControlRequest.Commands commands) {
            return operations.game(commands.game()).router().calls().commands();
        } else if (request instanceof ControlRequest.IsActive ask) {
            return named(ask.game())
                    .map(HostedGame::router)
                    .anyMatch(game -> game.calls().isActive(ask.pid())
                            || !game.directory().all(ask.pid()).isEmpty());
        } else if (request instanceof ControlRequest.Audit audit) {
            operations.history().add(audit.action());
        } else if (request instanceof ControlRequest.Revoke revoke) {
            named(revoke.game()).forEach(game -> {
                revoke.removed().forEach(game::kickPlayer);
                revoke.changed().forEach(pid -> game.clients().revoke(pid, false));
            });
        } else if (request instanceof ControlRequest.Promote promote) {
            router.workers().promote(promote.generation(), promote.keptPools(), System.nanoTime());
        } else if (request instanceof ControlRequest.RetainLanes) {
            lanes.retainLeftovers();
        } else if (request instanceof ControlRequest.LogLevel level) {
            Logging.setLevel(level.logger(), level.level());
            router.workers().setLogLevel(level.logger(), level.level());
        } else if (request instanceof ControlRequest.Note note) {
            recent.add(note.topic(), note.text());
        } else if (request instanceof ControlRequest.Drain drain) {
            if (games.get(0).cluster().isSingleNode()) {
                throw Failure.runtime(
                        "This server is not part of a cluster, so login has no other node to send players to.");
            }
            games.forEach(game -> game.cluster().setDraining(drain.draining()));
        } else {
            throw Failure.runtime("The front does not take this request.");
        }
        return true;
    }

    public FrontStatus status(boolean detailed) {
        long nowNs = System.nanoTime();
        Runtime runtime = Runtime.getRuntime();
        ProcessHandle self = ProcessHandle.current();
        List<FrontStatus.Game> rows =
                IntStream.range(0, games.size()).mapToObj(this::status).toList();
        // All games share the node's lease and its place in the rotation.
        HostedGame any = games.get(0);
        FrontStatus.Front front = new FrontStatus.Front(
                self.pid(),
                Release.version(),
                TimeUnit.NANOSECONDS.toMillis(nowNs - startedNs),
                any.router().calls().accepting()
                        && router.workers().ready()
                        && any.cluster().hasLease(),
                any.cluster().isDraining(),
                rows.stream().mapToInt(FrontStatus.Game::connections).sum(),
                rows.stream().mapToInt(FrontStatus.Game::online).sum(),
                rows.stream().mapToInt(FrontStatus.Game::waiting).sum(),
                router.workers().waitingEvents(),
                self.info().totalCpuDuration().orElse(Duration.ZERO).toNanos(),
                runtime.totalMemory() - runtime.freeMemory());
        return new FrontStatus(
                front,
                rows,
                router.workers().status(detailed, nowNs),
                router.pools().stream().map(pool -> pool.status(nowNs)).toList(),
                detailed
                        ? games.stream()
                                .flatMap(game -> game.router().calls().methods().stream())
                                .toList()
                        : List.of(),
                detailed ? metrics() : List.of(),
                detailed ? recent.list() : List.of(),
                nodes(nowNs),
                router.workers().storeOutage().orElse(null));
    }

    private FrontStatus.Game status(int number) {
        HostedGame game = games.get(number);
        return new FrontStatus.Game(
                game.name(),
                game.listeners().server().connections(),
                game.router().directory().localOnline(),
                router.workers().waitingCalls(number),
                game.router().calls().answered(),
                game.router().calls().failures(),
                game.router().calls().faults(),
                operations.access().inMaintenance(game.config()),
                router.workers().outages(game.name()));
    }

    /** Each node once, with its players in all games, and the address of the first. */
    private List<FrontStatus.Node> nodes(long nowNs) {
        Map<String, FrontStatus.Node> byName = new TreeMap<>();
        for (HostedGame game : games) {
            for (FrontStatus.Node node : game.cluster().nodes(nowNs)) {
                byName.merge(
                        node.name(),
                        node,
                        (first, next) -> new FrontStatus.Node(
                                first.name(),
                                first.self(),
                                first.state(),
                                first.address(),
                                first.online() + next.online()));
            }
        }
        return List.copyOf(byName.values());
    }

    private List<Metric> metrics() {
        List<Metric> metrics = new ArrayList<>(lanes.metrics());
        games.stream().flatMap(HostedGame::metrics).forEach(metrics::add);
        router.workers().report(metrics);
        workers.report(metrics);
        metrics.add(operations.history().metric());
        return metrics;
    }

    private ConnectionList connections(ControlRequest.Connections request) {
        int limit = Math.max(0, Math.min(request.limit(), MAX_ROWS));
        return new ConnectionList(
                named(request.game())
                        .mapToInt(game -> (int) game.sessions(request.pid()).count())
                        .sum(),
                named(request.game())
                        .flatMap(game -> game.sessions(request.pid())
                                .limit(limit)
                                .map(session -> game.clients().describe(game.name(), session)))
                        .sorted(Comparator.comparingLong(ConnectionList.Row::connection))
                        .limit(limit)
                        .toList());
    }

    /** The game of this name, or all games if it is null. */
    private Stream<HostedGame> named(@Nullable String name) {
        return games.stream().filter(game -> name == null || game.name().equals(name));
    }
}
