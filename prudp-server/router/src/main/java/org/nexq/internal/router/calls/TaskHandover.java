package org.nexq.internal.router.calls;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.control.Registration;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.Tag;

/**
 * Writes one game's routes and open tasks for the next front, and reads them there. A task that is on a worker stays
 * there, with its share, its serial group and its partition. The others queue anew, in the order in which they had
 * become ready.
 */
record TaskHandover(
        List<WorkerPool> pools, RouteTable routes, TaskScheduler scheduler, EventScheduler events, FairShares shares) {
    private static final int NO_QUEUE = -1;

    sealed interface Work {}

    @Tag(0)
    record SavedCall(
            int id,
            int substream,
            int protocol,
            int method,
            String protocolName,
            String methodName,
            byte[] body,
            long receivedNs,
            boolean answered,
            boolean holdsPushes,
            @Nullable SavedRoute route)
            implements Work {}

    record SavedRoute(String pool, Registration.Method method) {}

    @Tag(1)
    record SavedEvent(
            String plugin, Event event, TaskTarget.Saved target, int failures, boolean awaitsRetry, long retryAtNs)
            implements Work {}

    /** {@code demand} is an ordinal, and -1 for a task that is on no worker. */
    record SavedTask(
            Work work,
            int queue,
            AccountShare.@Nullable Key share,
            long readyNs,
            boolean sharesGroup,
            int demand,
            boolean holdsShare) {}

    /** Returns the number of each task, by which {@link #load} lists it. */
    Map<WorkerTask, Integer> save(EnvelopeWriter out, List<CallQueue> queues, long nowNs) {
        out.list(
                routes.served().entrySet(),
                (o, pool) -> o.text(pool.getKey().name).value(pool.getValue()));
        events.save(out);
        shares.save(out, nowNs);

        IdentityHashMap<WorkerTask, Integer> queueOf = new IdentityHashMap<>();
        List<WorkerTask> heads = new ArrayList<>(events.unqueued());
        List<WorkerTask> behind = new ArrayList<>();
        for (int i = 0; i < queues.size(); i++) {
            if (queues.get(i).size() > 0) {
                List<WorkerTask> tasks = queues.get(i).tasks().toList();
                heads.add(tasks.get(0));
                behind.addAll(tasks.subList(1, tasks.size()));
                for (WorkerTask task : tasks) {
                    queueOf.put(task, i);
                }
            }
        }
        heads.sort(Comparator.comparingLong(task -> task.readyNs));

        IdentityHashMap<WorkerTask, Integer> numbers = new IdentityHashMap<>();
        Set<EventTask> retries = events.retries();
        out.list(Stream.concat(heads.stream(), behind.stream()).toList(), (o, task) -> {
            numbers.put(task, numbers.size());
            boolean onWorker = task.isOnWorker();
            o.value(new SavedTask(
                    workOf(task, retries),
                    queueOf.getOrDefault(task, NO_QUEUE),
                    task.share == null ? null : task.share.key,
                    task.readyNs,
                    task.sharesGroup,
                    onWorker ? task.demand().ordinal() : -1,
                    onWorker && task.holdsShare));
        });
        out.list(
                routes.groups(),
                (o, group) -> group.save(o.text(group.name), task -> Objects.requireNonNull(numbers.get(task))));
        return numbers;
    }

    /** Takes the queues in the order in which they were saved, each with the source of its calls. */
    List<WorkerTask> load(EnvelopeReader in, List<CallQueue> queues, List<Requester> requesters, long nowNs) {
        in.forEach(() -> {
            String name = in.text();
            Registration.Routes served = in.value(Registration.Routes.class);
            if (pool(name).name.equals(name)) {
                routes.adopt(pool(name), served);
            }
        });
        events.load(in, this::pool, nowNs);
        shares.load(in, nowNs);
        List<WorkerTask> tasks = in.list(each -> restore(each.value(SavedTask.class), queues, requesters, nowNs));
        in.forEach(() -> routes.group(in.text()).load(in, tasks));
        return tasks;
    }

    private static Work workOf(WorkerTask task, Set<EventTask> retries) {
        if (task instanceof EventTask event) {
            return new SavedEvent(
                    event.plugin,
                    event.event,
                    event.target().saved(),
                    event.failures,
                    retries.contains(event),
                    event.retryAtNs);
        }
        CallTask call = (CallTask) task;
        return new SavedCall(
                call.id(),
                call.substream(),
                call.protocol(),
                call.method(),
                call.protocolName(),
                call.methodName(),
                call.body(call.bodyLength()),
                call.receivedNs,
                call.answered,
                call.holdsPushes,
                call.route == null ? null : new SavedRoute(call.target().pool().name, call.route.method()));
    }

    private WorkerTask restore(SavedTask saved, List<CallQueue> queues, List<Requester> requesters, long nowNs) {
        WorkerTask task = saved.work instanceof SavedCall call
                ? callOf(call, requesters.get(saved.queue))
                : eventOf((SavedEvent) saved.work);
        task.share = saved.share == null ? null : shares.of(saved.share, nowNs);
        task.readyNs = saved.readyNs;
        task.sharesGroup = saved.sharesGroup;
        task.demand = saved.demand < 0 ? null : ThreadDemand.ALL[saved.demand];
        task.holdsShare = saved.holdsShare;
        CallQueue queue = saved.queue == NO_QUEUE ? null : queues.get(saved.queue);
        if (saved.work instanceof SavedEvent event) {
            events.restore((EventTask) task, queue, event.awaitsRetry);
        } else {
            scheduler.restore(task, queue);
        }
        return task;
    }

    private CallTask callOf(SavedCall saved, Requester requester) {
        CallTask call = scheduler
                .newCall()
                .from(requester, saved.id, saved.substream)
                .to(saved.protocol, saved.method, saved.protocolName, saved.methodName)
                .with(saved.body, 0, saved.body.length);
        call.receivedNs = saved.receivedNs;
        call.answered = saved.answered;
        call.holdsPushes = saved.holdsPushes;
        if (saved.route != null) {
            call.route = routes.route(pool(saved.route.pool), saved.route.method);
            call.target = call.route.target();
            if (!call.answered) {
                call.stats().received();
            }
        }
        return call;
    }

    private EventTask eventOf(SavedEvent saved) {
        var handler = new Registration.Listener(saved.plugin, saved.event.type(), saved.target.group());
        EventTask task = new EventTask(
                saved.plugin,
                saved.event,
                routes.target(pool(saved.target.pool()), handler, saved.target.group(), true));
        task.failures = saved.failures;
        task.retryAtNs = saved.retryAtNs;
        return task;
    }

    private WorkerPool pool(String name) {
        return WorkerPool.named(name, pools);
    }
}
