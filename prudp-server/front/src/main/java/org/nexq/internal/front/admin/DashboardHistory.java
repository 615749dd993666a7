package org.nexq.internal.front.admin;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.status.Activity;
import org.nexq.internal.status.ActivityWindow;
import org.nexq.internal.status.FrontStatus;

/** What the dashboard shows. It is kept while nobody watches too, since people open a dashboard after the trouble. */
final class DashboardHistory {
    private static final long KEPT_MS = TimeUnit.MINUTES.toMillis(15);

    private static final long MIN_GAP_MS = 900;
    private static final int METHODS_SHOWN = 100;

    private final Deque<Point> points = new ArrayDeque<>();
    private final ActivityWindow window = new ActivityWindow();
    private @Nullable FrontStatus latest;
    private @Nullable Activity activity;

    record Point(long atMs, Activity.Totals totals) {}

    record View(
            long nowMs,
            FrontStatus.Front front,
            boolean storeAvailable,
            Activity activity,
            List<String> alerts,
            List<FrontStatus.Note> notes,
            List<FrontStatus.Node> nodes,
            List<Point> points) {}

    /** However many dashboards are open, there is at most about one point a second. */
    Activity add(FrontStatus status, long nowMs) {
        if (latest != null && activity != null) {
            if (status.front().uptimeMs() - latest.front().uptimeMs() < MIN_GAP_MS) {
                return activity;
            }
            points.addLast(new Point(nowMs, Activity.between(latest, status).totals()));
            while (nowMs - points.getFirst().atMs() > KEPT_MS) {
                points.removeFirst();
            }
        }
        latest = status;
        activity = window.advance(status);
        return activity;
    }

    /** Adds a snapshot, and returns the current figures with the points that came after {@code sinceMs}. */
    View view(FrontStatus status, long nowMs, long sinceMs) {
        Activity all = add(status, nowMs);
        return new View(
                nowMs,
                status.front(),
                status.storeOutage() == null,
                new Activity(all.totals(), all.games(), all.pools(), all.workers(), all.notableMethods(METHODS_SHOWN)),
                all.alerts(status),
                status.notes(),
                status.nodes(),
                points.stream().filter(point -> point.atMs() > sinceMs).toList());
    }
}
