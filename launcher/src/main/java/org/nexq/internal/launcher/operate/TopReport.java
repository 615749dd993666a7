package org.nexq.internal.launcher.operate;

import static org.nexq.internal.launcher.operate.Formats.count;
import static org.nexq.internal.launcher.operate.Formats.millis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.nexq.internal.launcher.operate.ScreenLine.Tone;
import org.nexq.internal.status.Activity;
import org.nexq.internal.status.FrontStatus;
import org.nexq.internal.status.WorkerState;

/** One frame of {@code nexq top}. */
final class TopReport {
    private static final int METHODS = 10;
    private static final int NOTES = 5;

    private TopReport() {}

    static List<ScreenLine> lines(FrontStatus status, Activity activity) {
        List<ScreenLine> lines = new ArrayList<>(summary(status, activity.totals()));
        activity.alerts(status).forEach(alert -> lines.add(new ScreenLine(Tone.ALARM, alert)));
        for (List<ScreenLine> section : List.of(pools(activity), games(activity), methods(activity), notes(status))) {
            if (!section.isEmpty()) {
                lines.add(ScreenLine.BLANK);
                lines.addAll(section);
            }
        }
        return lines;
    }

    private static List<ScreenLine> summary(FrontStatus status, Activity.Totals totals) {
        FrontStatus.Front front = status.front();
        String process = "front %d, %s, up %s, cpu %s, heap %s, %d connections, %d online"
                .formatted(
                        front.pid(),
                        status.servesAll() ? "ready" : "NOT READY",
                        Formats.age(front.uptimeMs()),
                        Formats.percent(totals.frontCpu()),
                        Formats.mebibytes(front.heapBytes()),
                        totals.connections(),
                        totals.online());
        String calls = "%s calls/s, %s errors/s, %s faults/s, latency p50 %s p99 %s, %d in flight, %d waiting"
                .formatted(
                        count(totals.callRate()),
                        count(totals.errorRate()),
                        count(totals.faultRate()),
                        millis(totals.medianMs()),
                        millis(totals.p99Ms()),
                        totals.inFlight(),
                        totals.waiting());
        return List.of(
                new ScreenLine(status.servesAll() ? Tone.STRONG : Tone.ALARM, process),
                new ScreenLine(Tone.PLAIN, calls));
    }

    private static List<ScreenLine> pools(Activity activity) {
        Table table = new Table(
                "<POOL/WORKER",
                "<STATE",
                "WAITING",
                "IN FLIGHT",
                "THREADS",
                "CALLS/S",
                "ERR/S",
                "REPLIES",
                "DELAY",
                "LATENCY",
                "CPU",
                "HEAP");
        for (Activity.Pool pool : activity.pools()) {
            boolean behind = pool.isBehind();
            table.add(
                    behind ? Tone.ALARM : Tone.STRONG,
                    pool.name(),
                    behind ? "BEHIND" : "",
                    pool.waiting() + (behind && pool.growth() >= 1 ? " +" + count(pool.growth()) + "/s" : ""),
                    pool.inFlight(),
                    pool.busyThreads() + "/" + pool.threads(),
                    count(pool.callRate()),
                    count(pool.errorRate()),
                    "",
                    millis(pool.queueDelayMs()),
                    millis(pool.latencyMs()),
                    "",
                    "");
            activity.workers().stream()
                    .filter(w -> w.pool().equals(pool.name()))
                    .forEach(w -> worker(table, w));
        }
        return table.lines();
    }

    private static void worker(Table table, Activity.Worker worker) {
        table.add(
                worker.state().equals(WorkerState.READY.toString()) && worker.busyThreads() < worker.threads()
                        ? Tone.PLAIN
                        : Tone.WARNING,
                "  " + worker.pid(),
                worker.state(),
                "",
                worker.inFlight(),
                worker.busyThreads() + "/" + worker.threads(),
                count(worker.callRate()),
                count(worker.errorRate()),
                worker.repliesWaiting(),
                millis(worker.queueDelayMs()),
                millis(worker.latencyMs()),
                Formats.percent(worker.cpu()),
                Formats.mebibytes(worker.heapBytes()));
    }

    /**
     * Those with the most players first. Games with nothing going on share a line, so that the methods stay on the
     * screen.
     */
    private static List<ScreenLine> games(Activity activity) {
        Table table = new Table(Table.GAME, "PLAYERS", "CONNECTIONS", "WAITING", "CALLS/S", "ERR/S", "FAULTS/S", "P99");
        List<String> idle = new ArrayList<>();
        for (Activity.Game game : activity.games().stream()
                .sorted(Comparator.comparingInt(Activity.Game::online).reversed())
                .toList()) {
            if (game.connections() == 0 && game.callRate() == 0 && !game.outage()) {
                idle.add(game.name());
            } else {
                table.add(
                        game.outage() || game.faultRate() > 0 ? Tone.WARNING : Tone.PLAIN,
                        game.name(),
                        game.online(),
                        game.connections(),
                        game.waiting(),
                        count(game.callRate()),
                        count(game.errorRate()),
                        count(game.faultRate()),
                        millis(game.p99Ms()));
            }
        }
        List<ScreenLine> lines = new ArrayList<>(idle.size() == activity.games().size() ? List.of() : table.lines());
        if (!idle.isEmpty()) {
            lines.add(new ScreenLine(Tone.PLAIN, "Idle games: " + String.join(", ", idle)));
        }
        return lines;
    }

    private static List<ScreenLine> methods(Activity activity) {
        Table table = new Table(
                Table.GAME,
                "<METHOD",
                "LOAD",
                "RUNNING",
                "WAITING",
                "CALLS/S",
                "ERR/S",
                "FAULTS/S",
                "HANDLER",
                "P99",
                "CALLS",
                "ERRORS",
                "FAULTS");
        for (Activity.Method method : activity.notableMethods(METHODS)) {
            table.add(
                    method.faultRate() > 0 ? Tone.WARNING : Tone.PLAIN,
                    method.game(),
                    method.name(),
                    count(method.load()),
                    method.running(),
                    method.waiting(),
                    count(method.callRate()),
                    count(method.errorRate()),
                    count(method.faultRate()),
                    millis(method.handlerMs()),
                    millis(method.p99Ms()),
                    method.calls(),
                    method.errors(),
                    method.faults());
        }
        return activity.methods().isEmpty() ? List.of() : table.lines();
    }

    private static List<ScreenLine> notes(FrontStatus status) {
        Table table = new Table("AGO", "<EVENT", "<");
        List<FrontStatus.Note> notes = status.notes();
        for (int i = notes.size() - 1; i >= Math.max(0, notes.size() - NOTES); i--) {
            FrontStatus.Note note = notes.get(i);
            table.add(
                    note.topic() == FrontStatus.Note.Topic.ERROR ? Tone.WARNING : Tone.PLAIN,
                    Formats.age(Math.max(0, System.currentTimeMillis() - note.atMs())),
                    note.topic().name().toLowerCase(Locale.ROOT),
                    (note.count() > 1 ? "(logged " + note.count() + " times) " : "") + note.text());
        }
        return notes.isEmpty() ? List.of() : table.lines();
    }
}
