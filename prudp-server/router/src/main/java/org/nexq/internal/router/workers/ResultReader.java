package org.nexq.internal.router.workers;

import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.envelope.EnvelopeKind;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.FrontQuery;
import org.nexq.internal.envelope.MalformedEnvelopeException;
import org.nexq.internal.envelope.QueryAnswer;
import org.nexq.internal.envelope.ResultEnvelope;
import org.nexq.internal.envelope.ToFront;
import org.nexq.internal.envelope.ToWorker;
import org.nexq.internal.lane.MessageHandler;
import org.nexq.internal.router.calls.CallTask;
import org.nexq.internal.router.calls.TaskCompleter;
import org.nexq.internal.router.calls.TokenBuckets;
import org.nexq.internal.router.calls.WorkerTask;
import org.nexq.model.ResultCode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the workers' return queues. */
final class ResultReader {
    private static final Logger LOG = LoggerFactory.getLogger(ResultReader.class);

    private final List<WorkerRegistry.Game> games;
    private final KeyDerivationQueue derivations;

    private final LongUnaryOperator pluginTime;
    private final Consumer<String> onLoggedError;
    final TokenBuckets buckets = new TokenBuckets();
    private final EnvelopeReader in = new EnvelopeReader();
    private final ResultEnvelope result = new ResultEnvelope();
    private final MessageHandler handler = (timestampNs, bytes, offset, length) -> onMessage(bytes, offset, length);
    private @Nullable WorkerHandle reading;
    private long nowNs;

    ResultReader(
            List<WorkerRegistry.Game> games,
            KeyDerivationQueue derivations,
            LongUnaryOperator pluginTime,
            Consumer<String> onLoggedError) {
        this.games = games;
        this.derivations = derivations;

        this.pluginTime = pluginTime;
        this.onLoggedError = onLoggedError;
    }

    /** Returns how many messages it read. */
    int read(WorkerHandle worker, int maxBatches, long atNs) {
        reading = worker;
        nowNs = atNs;
        return worker.lane.poll(handler, maxBatches);
    }

    private void onMessage(byte[] bytes, int offset, int length) {
        WorkerHandle worker = Objects.requireNonNull(reading);
        try {
            EnvelopeKind kind = in.wrap(bytes, offset, length).value(EnvelopeKind.class);
            switch (kind) {
                case RESULT -> onResult(worker, result.read(in));
                case TO_FRONT -> onOther(worker, in.value(ToFront.class));
                case CALL, TO_WORKER -> throw new MalformedEnvelopeException(kind + " is not for the front");
            }
        } catch (MalformedEnvelopeException e) {
            LOG.error("Passed over a message from {}: {}.", worker, e.getMessage());
        }
    }

    private void onResult(WorkerHandle worker, ResultEnvelope ended) {
        WorkerTask task = worker.taskIn(ended.slot());
        if (task == null || task.sequence() != ended.sequence()) {
            throw new MalformedEnvelopeException("it ends a call that the worker does not hold");
        }
        TaskCompleter completer = worker.completerOf(task.game());
        completer.count(task, ended, worker.calls, nowNs);
        if (ended.failed()) {
            worker.failOrRecover(ended.slot(), new ResultCode(ended.error()), nowNs);
        } else {
            worker.free(ended.slot());
            completer.succeed(task, ended, nowNs);
        }
    }

    private void onOther(WorkerHandle worker, ToFront message) {
        if (message instanceof ToFront.Ask ask) {
            onQuery(worker, ask);
        } else if (message instanceof ToFront.Apply apply) {
            int game = worker.gameNumbers.toFront(apply.game());
            if (game >= 0) {
                worker.completerOf(game).apply(apply.effects());
            }
        } else if (message instanceof ToFront.ApplyFor apply) {
            int game = worker.gameNumbers.toFront(apply.game());
            if (worker.taskIn(apply.slot()) instanceof CallTask call && call.game() == game) {
                worker.completerOf(game).send(call, apply.effects(), nowNs);
            } else if (game >= 0) {
                worker.completerOf(game).apply(apply.effects());
            }
        } else if (message instanceof ToFront.EndCommit end && worker.ownCommits.remove(end.id())) {
            if (end.confirmed()) {
                worker.reuse(end.id().slot());
                worker.completerOf(end.id().game()).apply(end.effects());
            } else {
                worker.recover(end.id(), null, ResultCode.CORE_OPERATION_ABORTED, nowNs);
            }
        } else if (message instanceof ToFront.Stats stats) {
            worker.stats = stats;
        } else if (message instanceof ToFront.LoggedError error) {
            onLoggedError.accept(error.text());
        } else if (message instanceof ToFront.Leaving) {
            worker.drain();
        }
    }

    private static WorkerTask running(WorkerHandle worker, int slot) {
        WorkerTask task = worker.taskIn(slot);
        if (task == null) {
            throw new MalformedEnvelopeException("it asks about a call that the worker does not hold");
        }
        return task;
    }

    private void onQuery(WorkerHandle worker, ToFront.Ask ask) {
        int number = worker.gameNumbers.toFront(ask.game());
        long queryId = ask.queryId();
        if (number < 0) {
            worker.tell(new ToWorker.Answered(queryId, new QueryAnswer.Unavailable("the game has been removed")));
            return;
        }
        WorkerRegistry.Game game = games.get(number);
        FrontQuery query = ask.query();
        QueryAnswer answer;
        if (query instanceof FrontQuery.BeginDerivation begin) {
            derivations.begin(worker, number, queryId, begin.slot(), nowNs);
            return;
        } else if (query instanceof FrontQuery.EndDerivation) {
            derivations.end(worker, nowNs);
            return;
        } else if (query instanceof FrontQuery.Acquire acquire) {
            answer = new QueryAnswer.Granted(buckets.tryAcquire(number, acquire, pluginTime.applyAsLong(nowNs)));
        } else if (query instanceof FrontQuery.BeginCommit) {
            answer = new QueryAnswer.Commit(worker.beginOwnCommit(number));
        } else if (query instanceof FrontQuery.LeaveGroup leave) {
            game.calls().leaveGroup(running(worker, leave.slot()));
            answer = new QueryAnswer.Granted(true);
        } else if (query instanceof FrontQuery.EnterGroup enter) {
            game.calls().reenterGroup(running(worker, enter.slot()), enter.shared(), queryId);
            return;
        } else if (query instanceof FrontQuery.EnterPartition enter) {
            game.calls().enterPartition(running(worker, enter.slot()), enter.key(), queryId);
            return;
        } else if (query instanceof FrontQuery.Admit admit) {
            game.queries().admit(admit, verdict -> worker.tellUnlessLost(new ToWorker.Answered(queryId, verdict)));
            return;
        } else {
            answer = game.queries().answer(query);
        }
        worker.tell(new ToWorker.Answered(queryId, answer));
    }
}
