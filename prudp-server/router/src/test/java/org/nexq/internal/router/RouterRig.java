package org.nexq.internal.router;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import org.nexq.api.Endpoint;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.QueueConfig;
import org.nexq.internal.control.Registration;
import org.nexq.internal.envelope.Audience;
import org.nexq.internal.envelope.CallEnvelope;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.EnvelopeKind;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.envelope.QueryAnswer;
import org.nexq.internal.envelope.ResultEnvelope;
import org.nexq.internal.envelope.ToFront;
import org.nexq.internal.envelope.ToWorker;
import org.nexq.internal.lane.Lane;
import org.nexq.internal.lane.LaneStore;
import org.nexq.internal.rmc.DeliveryClass;
import org.nexq.internal.router.calls.CallDispatcher;
import org.nexq.internal.router.calls.CallQueue;
import org.nexq.internal.router.calls.CallTask;
import org.nexq.internal.router.calls.JobTimes;
import org.nexq.internal.router.calls.Requester;
import org.nexq.internal.router.sessions.Admission;
import org.nexq.internal.router.sessions.Clients;
import org.nexq.internal.router.sessions.Cluster;
import org.nexq.internal.router.sessions.SessionDirectory;
import org.nexq.internal.router.sessions.SessionState;
import org.nexq.internal.router.sessions.SingleNode;
import org.nexq.internal.router.workers.WorkerHandle;
import org.nexq.internal.router.workers.WorkerProcess;
import org.nexq.internal.router.workers.WorkerRegistry;
import org.nexq.model.ResultCode;

/** A router on real lanes, with scripted workers and clients and a clock that the test moves. */
final class RouterRig implements Clients, AutoCloseable {
    static final int CORES = 3;
    static final int PROTOCOL = 96;
    static final int TICKET_GRANTING = 10;
    static final int BLOCKING = 1;
    static final int NON_BLOCKING = 2;
    static final int GROUPED = 3;
    static final int HOLDS_PUSHES = 5;
    static final int PARTITIONED = 6;

    /** A player who is always online, as the target of effects. */
    static final long BYSTANDER = 1;

    /** A directory write that shows in the output, because it ends its connection. */
    static final Effect OVERSIZED_WRITE = new Effect.SetAttribute(BYSTANDER, "a", new byte[100_000]);

    /** The answers, and each effect that has reached a client, in order. */
    final List<String> output = new ArrayList<>();

    Router router;
    CallDispatcher dispatcher;
    SessionDirectory directory;
    int handovers;

    /** The packets that each client has yet to acknowledge. */
    int unacknowledged;

    /** How long ago the job's period began, as the router has stored it or will read it. */
    Duration jobElapsed = Duration.ZERO;

    private final LaneStore store;
    private final Config config;
    private final Map<CallQueue, Long> connected = new HashMap<>();
    private final Map<Long, CallQueue> present = new HashMap<>();
    private final List<ScriptedWorker> workers = new ArrayList<>();
    private final Map<CallQueue, Endpoint> endpoints = new HashMap<>();
    private final Set<Integer> hungUp = new HashSet<>();
    private final JobTimes jobTimes = new JobTimes() {
        @Override
        public long elapsedNs(String job) {
            return jobElapsed.toNanos();
        }

        @Override
        public void started(String job, long agoNs) {
            jobElapsed = Duration.ofNanos(agoNs);
        }
    };
    private long nowNs;
    private int lastCallId;

    RouterRig(Path lanes, String... settings) throws IOException {
        store = LaneStore.open(lanes, new QueueConfig(16 << 20, 0, Duration.ZERO), () -> {});
        config = Config.of(settings);
        newRouter();
        directory.add(new SessionState(peer(-1), 0, true, 0));
    }

    /** A connection that outlasts a {@link #handOver}. It owes a token, so it causes no event. */
    CallQueue connect(long pid) {
        long id = BYSTANDER + 1 + connected.size();
        CallQueue queue = router.games()
                .get(0)
                .connect(
                        new SessionState(
                                new Peer(id, (int) id, pid, Endpoint.SECURE, 4, peer(0).address()), 0, true, 0),
                        true,
                        nowNs);
        connected.put(queue, id);
        present.put(id, queue);
        return queue;
    }

    /** Has a new router take over, if this one can be saved now. */
    void handOver() {
        if (router.unsavable().isPresent()) {
            return;
        }
        List<Object> before = figures();
        EnvelopeWriter out = new EnvelopeWriter();
        List<ScriptedWorker> saved = new ArrayList<>();
        router.save(out, new int[] {0}, worker -> saved.add((ScriptedWorker) worker), nowNs);
        newRouter();
        Iterator<ScriptedWorker> ends = saved.iterator();
        List<WorkerHandle> handles = router.load(
                new EnvelopeReader().wrap(out.array(), 0, out.length()),
                game -> (session, queue) -> {
                    present.put(session.id(), queue);
                    return new Client(0, Endpoint.SECURE);
                },
                registration -> {
                    ScriptedWorker worker = ends.next();
                    return new WorkerRegistry.Attachment(worker.frontEnd, worker);
                },
                nowNs);
        for (int i = 0; i < saved.size(); i++) {
            saved.get(i).link = handles.get(i);
        }
        assertThat(figures()).isEqualTo(before);
        router.resume(nowNs);
        handovers++;
        turn();
    }

    private List<Object> figures() {
        return List.of(
                dispatcher.openCalls(),
                dispatcher.openEvents(),
                directory.tableSize(),
                directory.online(),
                present.entrySet().stream()
                        .map(queue -> queue.getKey() + ":" + queue.getValue().size())
                        .toList(),
                router.workers().status(true, nowNs).stream()
                        .map(worker -> List.of(worker.state(), worker.inFlight(), worker.busyThreads()))
                        .toList());
    }

    private void newRouter() {
        directory = new SessionDirectory();
        Cluster node = new SingleNode(() -> 2, new QueryAnswer.Address("127.0.0.1", 1), List.of());
        router = new Router(
                config,
                new Router.Dependencies(
                        List.of(new GameRouter.Dependencies(
                                directory,
                                this,
                                node,
                                jobTimes,
                                (pid, type, lobby, details) -> {},
                                Admission.EVERYBODY)),
                        store::diskFull,
                        LongUnaryOperator.identity(),
                        output::add,
                        new Random(1 + handovers),
                        CORES),
                nowNs);
        dispatcher = router.games().get(0).calls();
    }

    /** A connection that no account pays for. */
    CallQueue anonymous() {
        return dispatcher.open(new Peer(0, 0, 0, Endpoint.AUTH, 4, peer(0).address()), nowNs);
    }

    ScriptedWorker join(int threads) throws IOException {
        return join("default", 1, false, threads, PROTOCOL);
    }

    ScriptedWorker join(String pool, int generation, boolean standby, int threads, int protocol) throws IOException {
        Registration registration = new Registration(
                EnvelopeKind.FORMAT_VERSION,
                ProcessHandle.current().pid(),
                0,
                pool,
                generation,
                standby,
                threads,
                List.of(new Registration.Routes(
                        "",
                        List.of(
                                method(protocol, BLOCKING),
                                method(protocol, NON_BLOCKING),
                                method(protocol, GROUPED),
                                method(protocol, HOLDS_PUSHES),
                                method(protocol, PARTITIONED),
                                method(TICKET_GRANTING, BLOCKING)),
                        List.of(
                                new Registration.Listener(pool, Event.Type.CONNECTED, null),
                                new Registration.Listener(pool, Event.Type.CLOSED, null)),
                        List.of(new Registration.Job(pool, "hourly", 3_600_000, null)),
                        List.of())));
        Lane lane = store.create(registration.slots(), List.of("")).join();
        ScriptedWorker worker = new ScriptedWorker(lane);
        workers.add(worker);
        worker.link = router.workers().join(registration, lane, worker, nowNs);
        turn();
        return worker;
    }

    /** A new connection of a player. */
    CallQueue player(long pid) {
        return open(Endpoint.SECURE, pid, InetAddress.getLoopbackAddress());
    }

    CallQueue open(Endpoint endpoint, long pid, InetAddress address) {
        CallQueue queue = dispatcher.open(new Peer(0, 0, pid, endpoint, 4, new InetSocketAddress(address, 1)), nowNs);
        endpoints.put(queue, endpoint);
        return queue;
    }

    void hangUp(int callId) {
        hungUp.add(callId);
    }

    long nowNs() {
        return nowNs;
    }

    int call(CallQueue queue, int method) {
        return call(queue, PROTOCOL, method, 0);
    }

    int call(CallQueue queue, int protocol, int method, int bodyBytes) {
        int id = ++lastCallId;
        // A loaded call comes from its connection, so its id travels in its body.
        byte[] body =
                connected.containsKey(queue) ? ByteBuffer.allocate(4).putInt(id).array() : new byte[bodyBytes];
        dispatcher.submit(
                dispatcher
                        .newCall()
                        .from(new Client(id, endpoints.getOrDefault(queue, Endpoint.SECURE)), id, 0)
                        .to(protocol, method, "", "")
                        .with(body, 0, body.length),
                present.getOrDefault(connected.get(queue), queue),
                nowNs);
        turn();
        return id;
    }

    void kill(ScriptedWorker worker) {
        worker.frozen = true;
        router.workers().disconnected(worker.link, nowNs);
        turn();
    }

    void turn() {
        router.turn(nowNs);
        workers.forEach(worker -> worker.frontEnd.flush(nowNs));
        workers.forEach(ScriptedWorker::read);
    }

    /** Moves the clock in steps that are short at first, as a running loop would see it. */
    void pass(Duration time) {
        long endNs = nowNs + time.toNanos();
        for (int step = 0; nowNs < endNs; step++) {
            nowNs = Math.min(endNs, nowNs + (step < 20 ? 25_000_000 : time.toNanos() / 50));
            turn();
        }
    }

    @Override
    public boolean push(long connection, Effect.Push push, long trackingId) {
        return output.add("push");
    }

    @Override
    public int unacknowledged(long connection) {
        return unacknowledged;
    }

    @Override
    public void kick(long connection, boolean revokesTickets) {
        output.add("kick");
    }

    @Override
    public void evict(long connection) {
        output.add("evict");
    }

    @Override
    public void close() {
        workers.forEach(worker -> {
            worker.lane.close();
            worker.release();
        });
        store.close();
    }

    static Effect push(int bytes) {
        return new Effect.Push(
                new Audience.OneConnection(BYSTANDER),
                14,
                1,
                "",
                "",
                new byte[bytes],
                null,
                DeliveryClass.RELIABLE,
                "",
                0);
    }

    private static Registration.Method method(int protocol, int id) {
        return new Registration.Method(
                protocol,
                id,
                "P" + protocol,
                "M" + id,
                "plugin" + protocol,
                EnumSet.allOf(Endpoint.class),
                false,
                id == NON_BLOCKING,
                id == HOLDS_PUSHES,
                id == GROUPED || id == PARTITIONED ? "g" : null,
                id == PARTITIONED);
    }

    /** A call, named by the id that its caller's pid repeats, or an event. */
    record Work(int slot, long sequence, int callId, Event event) {}

    final class ScriptedWorker implements WorkerProcess {
        final List<Work> received = new ArrayList<>();
        final List<ToWorker> told = new ArrayList<>();
        final Lane lane;
        final Lane frontEnd;
        WorkerHandle link;
        boolean frozen;

        /** What its results give as their time in the store. */
        long storeNs;

        private final EnvelopeWriter out = new EnvelopeWriter();

        ScriptedWorker(Lane frontEnd) throws IOException {
            this.frontEnd = frontEnd;
            lane = Lane.attach(frontEnd.directory(), () -> {});
        }

        List<Integer> calls() {
            return received.stream()
                    .filter(work -> work.event() == null)
                    .map(Work::callId)
                    .toList();
        }

        List<Work> events() {
            return received.stream().filter(work -> work.event() != null).toList();
        }

        boolean start(int callId) {
            return lane.tryStart(find(callId).slot(), find(callId).sequence());
        }

        boolean beginCommit(Work work) {
            lane.tryStart(work.slot(), work.sequence());
            return lane.tryCommit(work.slot(), work.sequence());
        }

        List<ToWorker.Recover> recoveries() {
            return told.stream()
                    .filter(ToWorker.Recover.class::isInstance)
                    .map(ToWorker.Recover.class::cast)
                    .toList();
        }

        /** Answers the latest question about a commit. */
        void recover(boolean committed, Effect... outbox) {
            recover(lastRecovery(), committed, outbox);
        }

        void recover(Work work, boolean committed, Effect... outbox) {
            byte[] stored = ResultEnvelope.beginSuccess(out, 0, 1, 0, 0, List.of(outbox))
                    .bytes(new byte[0])
                    .toByteArray();
            lane.tryStart(work.slot(), work.sequence());
            send(ResultEnvelope.beginSuccess(out, work.slot(), work.sequence(), 0, 0, List.of())
                    .bytes(committed ? stored : new byte[0]));
            turn();
        }

        Work lastRecovery() {
            ToWorker.Recover last = recoveries().get(recoveries().size() - 1);
            return new Work(last.slot(), last.sequence(), 0, null);
        }

        void tell(ToFront message) {
            send(message.encode(out));
            turn();
        }

        List<QueryAnswer> answers() {
            return told.stream()
                    .filter(ToWorker.Answered.class::isInstance)
                    .map(answered -> ((ToWorker.Answered) answered).answer())
                    .toList();
        }

        void succeed(int callId, Effect... outbox) {
            writeSuccess(find(callId), outbox);
            turn();
        }

        void writeSuccess(Work work, Effect... outbox) {
            lane.tryStart(work.slot(), work.sequence());
            send(ResultEnvelope.beginSuccess(out, work.slot(), work.sequence(), 0, storeNs, List.of(outbox))
                    .bytes(new byte[0]));
        }

        void fail(Work work, ResultCode error) {
            lane.tryStart(work.slot(), work.sequence());
            send(ResultEnvelope.failure(out, work.slot(), work.sequence(), 0, storeNs, error.code(), ""));
            turn();
        }

        Work find(int callId) {
            return received.stream()
                    .filter(work -> work.callId() == callId)
                    .findFirst()
                    .orElseThrow();
        }

        @Override
        public void disconnect() {}

        /** The router asks only once the socket has closed. */
        @Override
        public boolean isRunning() {
            return false;
        }

        @Override
        public boolean kill() {
            return false;
        }

        @Override
        public void release() {
            frontEnd.close();
        }

        private void send(EnvelopeWriter envelope) {
            lane.write(envelope.array(), 0, envelope.length());
            lane.flush(nowNs);
        }

        void read() {
            if (!frozen) {
                lane.poll(
                        (timestampNs, bytes, offset, length) -> take(new EnvelopeReader().wrap(bytes, offset, length)),
                        Integer.MAX_VALUE);
            }
        }

        private void take(EnvelopeReader in) {
            if (in.value(EnvelopeKind.class) == EnvelopeKind.CALL) {
                CallEnvelope call = new CallEnvelope().read(in);
                int id = call.pid() != 0
                        ? (int) call.pid()
                        : ByteBuffer.wrap(in.array()).getInt(call.bodyOffset());
                received.add(new Work(call.slot(), call.sequence(), id, null));
                return;
            }
            ToWorker message = in.value(ToWorker.class);
            told.add(message);
            if (message instanceof ToWorker.RunEvent run) {
                received.add(new Work(run.slot(), run.sequence(), 0, run.event()));
            }
        }
    }

    private final class Client implements Requester {
        private final int id;
        private final Endpoint endpoint;

        Client(int id, Endpoint endpoint) {
            this.id = id;
            this.endpoint = endpoint;
        }

        @Override
        public boolean isGone() {
            return hungUp.contains(id);
        }

        @Override
        public Peer peer() {
            return new Peer(1, 1, id, endpoint, 4, RouterRig.peer(id).address());
        }

        @Override
        public CallEnvelope.Proof proof() {
            return null;
        }

        @Override
        public byte[] encodedPeer() {
            return peer().encode();
        }

        @Override
        public void succeed(CallTask call, byte[] body, int offset, int length) {
            output.add(call.id() + " ok");
        }

        @Override
        public void fail(CallTask call, ResultCode error) {
            output.add(call.id() + " " + error.name());
        }
    }

    static Peer peer(long pid) {
        return new Peer(
                BYSTANDER, 1, pid, Endpoint.SECURE, 4, new InetSocketAddress(InetAddress.getLoopbackAddress(), 1));
    }
}
