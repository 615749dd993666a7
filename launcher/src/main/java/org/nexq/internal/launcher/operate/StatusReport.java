package org.nexq.internal.launcher.operate;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.launcher.supervisor.SupervisorStatus;
import org.nexq.internal.log.Printable;
import org.nexq.internal.status.FrontStatus;
import org.nexq.internal.status.WorkerState;

/**
 * What {@code status} shows. In snake case, the names of these records are those of {@code status --json}, which are
 * public: add to them, but change none.
 *
 * @param supervisor null when the front runs alone; {@code pools} is then empty
 * @param games empty for a config without {@code games}
 * @param nodes empty outside a cluster
 */
record StatusReport(
        String version,
        @Nullable Supervisor supervisor,
        Front front,
        Store store,
        List<Game> games,
        List<FrontStatus.Outage> outages,
        List<Pool> pools,
        List<Worker> workers,
        List<FrontStatus.Node> nodes) {
    record Supervisor(long pid, int generation) {}

    record Front(
            long pid,
            long uptimeSeconds,
            boolean ready,
            boolean draining,
            boolean maintenance,
            int connections,
            int online,
            int waiting) {}

    record Store(boolean available, @Nullable String reason) {}

    record Game(
            String name,
            int connections,
            int online,
            int waiting,
            long calls,
            long errors,
            long faults,
            boolean maintenance) {}

    record Pool(String name, int size, int min, int max, boolean fixed) {}

    record Worker(long pid, String pool, String state, int generation, int inFlight, long calls, long errors) {}

    static StatusReport of(FrontStatus status, @Nullable SupervisorStatus supervisorStatus) {
        List<Worker> workers = new ArrayList<>();
        for (FrontStatus.Worker w : status.workers()) {
            workers.add(new Worker(
                    w.pid(),
                    w.pool(),
                    w.state().phase().toString(),
                    w.generation(),
                    w.inFlight(),
                    w.calls(),
                    w.errors()));
        }
        List<Pool> pools = new ArrayList<>();
        for (SupervisorStatus.Pool pool :
                supervisorStatus == null ? List.<SupervisorStatus.Pool>of() : supervisorStatus.pools()) {
            pools.add(new Pool(pool.name(), pool.size(), pool.min(), pool.max(), pool.fixed()));
            for (SupervisorStatus.Worker w : pool.starting()) {
                if (workers.stream().noneMatch(known -> known.pid() == w.pid())) {
                    workers.add(
                            new Worker(w.pid(), pool.name(), WorkerState.STARTING.toString(), w.generation(), 0, 0, 0));
                }
            }
        }
        workers.sort(Comparator.comparing(Worker::pool).thenComparing(Worker::pid));
        FrontStatus.Front f = status.front();
        return new StatusReport(
                f.version(),
                supervisorStatus == null ? null : new Supervisor(supervisorStatus.pid(), supervisorStatus.generation()),
                new Front(
                        f.pid(),
                        f.uptimeMs() / 1000,
                        status.servesAll(),
                        f.draining(),
                        status.maintenance().isPresent(),
                        f.connections(),
                        f.online(),
                        f.waiting()),
                new Store(status.storeOutage() == null, status.storeOutage()),
                status.games().stream()
                        .filter(g -> !g.name().isEmpty())
                        .map(g -> new Game(
                                g.name(),
                                g.connections(),
                                g.online(),
                                g.waiting(),
                                g.calls(),
                                g.errors(),
                                g.faults(),
                                g.maintenance()))
                        .toList(),
                status.outages(),
                pools,
                workers,
                status.nodes());
    }

    String text() {
        var text = new StringBuilder();
        line(text, "Version     %s", version);
        if (supervisor != null) {
            line(text, "Supervisor  pid %d, generation %d", supervisor.pid(), supervisor.generation());
        }
        String state = front.draining() ? "draining" : front.ready() ? "ready" : "not ready";
        line(text, "Front       pid %d, %s, up %s", front.pid(), state, uptime());
        if (store.reason() != null) {
            line(text, "Store       unavailable: %s", Printable.of(store.reason()));
        }
        if (front.maintenance()) {
            List<String> closed =
                    games.stream().filter(Game::maintenance).map(Game::name).toList();
            line(
                    text,
                    "Maintenance on%s: logins are refused",
                    closed.isEmpty() ? "" : " in " + String.join(", ", closed));
        }
        FrontStatus.describe(outages).forEach(outage -> line(text, "Outage      %s", Printable.of(outage)));
        line(
                text,
                "Clients     %d connections, %d players online, %d calls waiting",
                front.connections(),
                front.online(),
                front.waiting());
        for (Pool pool : pools) {
            String sizing = pool.fixed() ? "fixed" : "min " + pool.min() + ", max " + pool.max();
            line(text, "Pool        %s: size %d (%s)", pool.name(), pool.size(), sizing);
        }
        if (!games.isEmpty()) {
            Table table = new Table(Table.GAME, "PLAYERS", "CONNECTIONS", "WAITING", "CALLS", "ERRORS", "FAULTS");
            games.forEach(g -> table.add(
                    ScreenLine.Tone.PLAIN,
                    g.name(),
                    g.online(),
                    g.connections(),
                    g.waiting(),
                    g.calls(),
                    g.errors(),
                    g.faults()));
            text.append('\n');
            table.lines().forEach(each -> line(text, "%s", each.text()));
        }
        String row = "%-8s %-16s %-9s %10s %9s %12s %9s";
        line(text, "\n" + row, "WORKER", "POOL", "STATE", "GENERATION", "IN FLIGHT", "CALLS", "ERRORS");
        for (Worker w : workers) {
            Object generation = w.generation() == 0 ? "by hand" : w.generation();
            line(text, row, w.pid(), w.pool(), w.state(), generation, w.inFlight(), w.calls(), w.errors());
        }
        if (!nodes.isEmpty()) {
            row = "%-25s %-9s %9s  %s";
            line(text, "\n" + row, "NODE", "STATE", "PLAYERS", "ADDRESS");
            for (FrontStatus.Node node : nodes) {
                String name = Printable.of(node.name()) + (node.self() ? " (this one)" : "");
                line(text, row, name, node.state(), node.online(), Printable.of(node.address()));
            }
        }
        return text.toString();
    }

    private String uptime() {
        Duration up = Duration.ofSeconds(front.uptimeSeconds());
        String days = up.toDays() == 0 ? "" : up.toDays() + "d ";
        return days
                + String.format(Locale.ROOT, "%d:%02d:%02d", up.toHoursPart(), up.toMinutesPart(), up.toSecondsPart());
    }

    private static void line(StringBuilder text, String format, Object... values) {
        text.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
