package org.nexq.internal.front;

import java.time.Instant;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.Config;
import org.nexq.internal.control.FrontStatus;
import org.nexq.internal.envelope.Answer;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.front.cluster.Cluster;
import org.nexq.internal.front.cluster.Host;
import org.nexq.internal.front.directory.ClockIds;
import org.nexq.internal.front.directory.ConnectionIds;
import org.nexq.internal.front.directory.Directory;
import org.nexq.internal.front.directory.Session;
import org.nexq.internal.front.dispatch.Dispatcher;
import org.nexq.internal.lane.LaneStore;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.prudp.CloseReason;
import org.nexq.model.Dialect;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parts of a front between its network and its lanes, put together. All belong to the loop's thread. */
final class Services implements Host {
    private static final Logger LOG = LoggerFactory.getLogger(Cluster.class);

    final Directory directory = new Directory();
    final Notes notes = new Notes();
    final Pushes pushes;
    final Switchboard switchboard;
    final Dispatcher dispatcher;
    final Reception reception;
    final @Nullable Cluster cluster;

    @Nullable
    Failure failure;

    /** Nothing that is given to {@code loop} may run before this has returned. */
    Services(Config config, StateDirectory state, byte[] secret, LaneStore lanes, Executor loop) {
        boolean oneListener = config.game().dialect().version() == Dialect.Version.LITE;
        Answer.Address secureServer = new Answer.Address(
                config.listen().publicHost(),
                oneListener ? config.listen().authPort() : config.listen().securePort(),
                true);
        cluster = config.cluster() == null
                ? null
                : Cluster.join(config, state, secret, secureServer, directory, this, loop);
        pushes = new Pushes(config.game(), this::dispatcher);
        switchboard = new Switchboard(
                config.limits(), directory, pushes, new Lookups(directory, secureServer, cluster), notes, cluster);
        dispatcher = new Dispatcher(config, switchboard, lanes::diskFull, System.nanoTime());
        reception = new Reception(
                config,
                directory,
                dispatcher,
                pushes,
                cluster != null ? cluster : singleNodeIds(state, dispatcher),
                cluster);
    }

    @Override
    public boolean ready() {
        return dispatcher.workers().ready();
    }

    @Override
    public void apply(Effect effect) {
        switchboard.applyHere(effect);
    }

    @Override
    public void post(Event event) {
        dispatcher.post(event, null);
    }

    @Override
    public void abort(Session session, CloseReason reason) {
        Client.of(session).connection.abort(reason);
    }

    @Override
    public void isolated(boolean isolated) {
        dispatcher.workers().setIsolated(isolated);
    }

    @Override
    public void note(String text) {
        LOG.info("{}", text);
        notes.add(FrontStatus.Note.Topic.CLUSTER, text);
    }

    @Override
    public void fail(Failure reason) {
        failure = reason;
    }

    private Dispatcher dispatcher() {
        return dispatcher;
    }

    private static ConnectionIds singleNodeIds(StateDirectory state, Dispatcher dispatcher) {
        ClockIds ids = new ClockIds(state.root().resolve("connection-ids"), Instant.now());
        dispatcher.post(ids.earlierRuns(), null);
        return ids;
    }
}
