package org.nexq.internal.router.calls;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.control.Registration;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.Event;
import org.nexq.model.ResultCode;
import org.slf4j.Logger;

/** Turns an event into a task for each plugin that listens, tries clean-up again when it fails, and starts jobs. */
final class EventScheduler {
    private static final int ATTEMPTS = 3;
    private static final long RETRY_STEP_NS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long OUTAGE_RETRY_NS = TimeUnit.SECONDS.toNanos(2);

    private final Logger log;
    private final RouteTable routes;
    private final TaskScheduler scheduler;
    private final JobTimes jobTimes;
    private final LongUnaryOperator pluginTime;

    /** Events for the pools that have yet to say what they listen for. */
    private final Map<WorkerPool, List<Event>> held = new HashMap<>();

    private final List<EventTask> retries = new ArrayList<>();
    private final Map<JobName, Job> jobs = new LinkedHashMap<>();
    private long nextJobNs = Long.MAX_VALUE;
    private final Set<EventTask> open = new LinkedHashSet<>();
    private long abandoned;

    private record JobName(String plugin, String name) {
        String key() {
            return plugin + "/" + name;
        }
    }

    private static final class Job {
        TaskTarget target;
        long periodNs;
        long startedNs;
        boolean running;

        Job(TaskTarget target, long startedNs) {
            this.target = target;
            this.startedNs = startedNs;
        }
    }

    EventScheduler(
            GameConfig game,
            List<WorkerPool> pools,
            RouteTable routes,
            TaskScheduler scheduler,
            JobTimes jobTimes,
            LongUnaryOperator pluginTime) {
        log = game.logger(EventScheduler.class.getName());
        this.jobTimes = jobTimes;
        this.pluginTime = pluginTime;
        this.routes = routes;
        this.scheduler = scheduler;
        pools.forEach(pool -> held.put(pool, new ArrayList<>()));
    }

    /** Event tasks that have not ended, on a worker or not. */
    int open() {
        return open.size();
    }

    int held() {
        return held.isEmpty() ? 0 : held.values().stream().mapToInt(List::size).sum();
    }

    long abandoned() {
        return abandoned;
    }

    long nextJobNs() {
        return nextJobNs;
    }

    /** Posts to one plugin, or to all that listen. */
    void post(Event event, @Nullable String plugin, @Nullable CallQueue queue, @Nullable AccountShare share) {
        if (plugin == null) {
            held.values().forEach(events -> events.add(event));
        }
        for (RouteTable.Listener listener : routes.listeners()) {
            if (listener.type() == event.type() && (plugin == null || plugin.equals(listener.plugin()))) {
                start(listener.plugin(), event, listener.target(), queue, share);
            }
        }
    }

    /** Follows a pool's new routes. A job that was registered before keeps its due time. */
    void adopt(WorkerPool pool, Registration.Routes worker, long nowNs) {
        CallQueue inOrder = new CallQueue(null);
        boolean missedConnects = false;
        for (Event event : Objects.requireNonNullElse(held.remove(pool), List.<Event>of())) {
            for (RouteTable.Listener listener : routes.listeners()) {
                if (listener.type() == event.type() && listener.target().pool() == pool) {
                    start(listener.plugin(), event, listener.target(), inOrder, null);
                    missedConnects |= event instanceof Event.Connected;
                }
            }
        }
        if (missedConnects) {
            scheduler.catchUp(pool.queues.get(routes.game), inOrder);
        }
        Set<JobName> named = new HashSet<>();
        for (Registration.Job wanted : worker.jobs()) {
            JobName name = new JobName(wanted.plugin(), wanted.name());
            TaskTarget target = routes.target(pool, name, wanted.serialGroup(), true);
            Job job = jobs.computeIfAbsent(
                    name, unused -> new Job(target, pluginTime.applyAsLong(nowNs) - jobTimes.elapsedNs(name.key())));
            job.target = target;
            job.periodNs = TimeUnit.MILLISECONDS.toNanos(wanted.periodMs());
            named.add(name);
        }
        jobs.entrySet().removeIf(job -> job.getValue().target.pool() == pool && !named.contains(job.getKey()));
        nextJobNs = pluginTime.applyAsLong(nowNs);
    }

    void startDueJobs(long routerNs) {
        long nowNs = pluginTime.applyAsLong(routerNs);
        if (nowNs < nextJobNs) {
            return;
        }
        nextJobNs = Long.MAX_VALUE;
        jobs.forEach((name, job) -> {
            if (!job.running && nowNs - job.startedNs >= job.periodNs) {
                job.running = true;
                job.startedNs = nowNs;
                start(name.plugin(), new Event.Job(name.name()), job.target, null, null);
            } else if (!job.running) {
                nextJobNs = Math.min(nextJobNs, job.startedNs + job.periodNs);
            }
        });
    }

    void startDueRetries(long nowNs) {
        retries.removeIf(task -> {
            boolean due = nowNs >= task.retryAtNs;
            if (due) {
                scheduler.add(task, null);
            }
            return due;
        });
    }

    void ended(EventTask task, long nowNs) {
        open.remove(task);
        JobName name = task.event instanceof Event.Job due ? new JobName(task.plugin, due.name()) : null;
        Job job = jobs.get(name);
        if (name != null && job != null) {
            nextJobNs = pluginTime.applyAsLong(nowNs);
            jobTimes.started(name.key(), nextJobNs - job.startedNs);
            job.running = false;
        }
    }

    /** A database that is down is not the handler's fault, so it uses up no attempt, and a job waits for it. */
    void failed(EventTask task, ResultCode error, long nowNs) {
        boolean outage = error.equals(ResultCode.RENDEZVOUS_DATABASE_TEMPORARILY_UNAVAILABLE);
        task.failures += outage ? 0 : 1;
        if (task.event.cleansUp() ? task.failures < ATTEMPTS : outage && task.event instanceof Event.Job) {
            task.retryAtNs = nowNs + (outage ? OUTAGE_RETRY_NS : RETRY_STEP_NS * task.failures * task.failures);
            retries.add(task);
            return;
        }
        if (task.event.cleansUp()) {
            abandoned++;
            String about = task.event instanceof Event.Closed closed
                    ? " for connection " + closed.entry().peer().connection() + " of player "
                            + Long.toUnsignedString(closed.entry().peer().pid())
                    : "";
            log.error("Gave up on {}{} after {} attempts; the last ended in {}.", task.name(), about, ATTEMPTS, error);
        }
        ended(task, nowNs);
    }

    /** The open tasks that are in no connection's queue. */
    List<EventTask> unqueued() {
        return open.stream().filter(task -> task.queue == null).toList();
    }

    Set<EventTask> retries() {
        return Set.copyOf(retries);
    }

    void restore(EventTask task, @Nullable CallQueue queue, boolean awaitsRetry) {
        open.add(task);
        if (awaitsRetry) {
            retries.add(task);
        } else {
            scheduler.restore(task, queue);
        }
    }

    /** Writes the jobs, and the events that are held. */
    void save(EnvelopeWriter out) {
        out.list(held.entrySet(), (o, pool) -> o.text(pool.getKey().name).list(pool.getValue(), EnvelopeWriter::value));
        out.list(
                jobs.entrySet(),
                (o, job) -> o.value(job.getKey())
                        .value(job.getValue().target.saved())
                        .number(job.getValue().startedNs)
                        .number(job.getValue().periodNs)
                        .flag(job.getValue().running));
    }

    /** It follows the loading of the routes. */
    void load(EnvelopeReader in, Function<String, WorkerPool> pools, long nowNs) {
        held.keySet().removeAll(routes.served().keySet());
        in.forEach(() -> held.getOrDefault(pools.apply(in.text()), new ArrayList<>())
                .addAll(in.list(each -> each.value(Event.class))));
        in.forEach(() -> {
            JobName name = in.value(JobName.class);
            TaskTarget.Saved target = in.value(TaskTarget.Saved.class);
            Job job = new Job(routes.target(pools.apply(target.pool()), name, target.group(), true), in.number());
            job.periodNs = in.number();
            job.running = in.flag();
            jobs.put(name, job);
        });
        nextJobNs = pluginTime.applyAsLong(nowNs);
    }

    private void start(
            String plugin, Event event, TaskTarget target, @Nullable CallQueue queue, @Nullable AccountShare share) {
        EventTask task = new EventTask(plugin, event, target);
        open.add(task);
        task.share = share;
        scheduler.add(task, queue);
    }
}
