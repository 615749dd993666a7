package org.nexq.internal.router;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.nexq.internal.router.RouterRig.BLOCKING;
import static org.nexq.internal.router.RouterRig.GROUPED;
import static org.nexq.internal.router.RouterRig.NON_BLOCKING;
import static org.nexq.internal.router.RouterRig.PROTOCOL;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.nexq.api.CloseReason;
import org.nexq.internal.envelope.DirectoryEntry;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.ToWorker;
import org.nexq.internal.router.RouterRig.ScriptedWorker;
import org.nexq.internal.router.calls.CallQueue;
import org.nexq.internal.status.WorkerState;
import org.nexq.model.ResultCode;

class CallDispatcherTest {
    private static final Event CLOSED =
            new Event.Closed(new DirectoryEntry(RouterRig.peer(1), List.of(), Map.of()), CloseReason.TIMED_OUT);

    @TempDir
    Path directory;

    private RouterRig rig;

    private void start(String... settings) throws IOException {
        rig = new RouterRig(directory, settings);
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void aCallDoesNotOvertakeAConnectEventThatWaitedForTheFirstWorker() throws IOException {
        start();
        CallQueue queue = rig.anonymous();
        rig.dispatcher.post(new Event.Connected(RouterRig.peer(1)), null, queue);
        int call = rig.call(queue, BLOCKING);

        ScriptedWorker worker = rig.join(8);
        rig.dispatcher.post(CLOSED, null, null);
        rig.turn();
        assertThat(worker.received)
                .singleElement()
                .extracting(RouterRig.Work::event)
                .isInstanceOf(Event.Connected.class);

        worker.writeSuccess(worker.events().get(0));
        rig.turn();
        assertThat(worker.calls()).containsExactly(call);
        assertThat(worker.events()).hasSize(2);
    }

    @Test
    void aCallBehindAnEventThatHasNoWorkerIsRefusedInTimeAndNeverRuns() throws IOException {
        start("limits.waiting-time=2s");
        rig.kill(rig.join(8));
        rig.pass(ofSeconds(1));
        CallQueue queue = rig.anonymous();
        rig.dispatcher.post(new Event.Connected(RouterRig.peer(1)), null, queue);
        rig.call(queue, BLOCKING);

        rig.pass(ofSeconds(3));
        assertThat(rig.output).containsExactly("1 RendezVous::LimitExceeded");

        ScriptedWorker worker = rig.join(8);
        worker.writeSuccess(worker.events().get(0));
        int next = rig.call(queue, BLOCKING);
        assertThat(worker.calls()).containsExactly(next);
        assertThat(rig.output).hasSize(1);
    }

    @Test
    void aFloodingClientDoesNotCountAgainstItsPool() throws IOException {
        start("limits.waiting-per-connection=1");
        rig.join(8);
        CallQueue queue = rig.anonymous();
        for (int i = 0; i < 3; i++) {
            rig.call(queue, BLOCKING);
        }

        assertThat(rig.output).containsExactly("3 RendezVous::LimitExceeded");
        assertThat(rig.router.pools().get(0).status(0).refused()).isZero();
    }

    @Test
    void aConnectionHasOneCallInFlightAndItsAnswersKeepTheirOrder() throws IOException {
        start();
        ScriptedWorker worker = rig.join(8);
        CallQueue queue = rig.anonymous();
        rig.call(queue, BLOCKING);
        rig.call(queue, 99);
        rig.call(queue, NON_BLOCKING);
        assertThat(worker.calls()).containsExactly(1);

        worker.succeed(1, new Effect.Disconnect(1, true), RouterRig.OVERSIZED_WRITE);
        worker.succeed(3);

        assertThat(rig.output).containsExactly("evict", "1 ok", "kick", "2 Core::NotImplemented", "3 ok");
        assertThat(rig.dispatcher.openCalls()).isZero();
    }

    @Test
    void aCallGoesToTheWorkerWithFewerBusyThreadsEveryTime() throws IOException {
        start();
        ScriptedWorker busy = rig.join(8);
        IntStream.range(0, 4).forEach(i -> rig.call(rig.anonymous(), BLOCKING));
        ScriptedWorker idle = rig.join(8);

        IntStream.range(0, 4).forEach(i -> rig.call(rig.anonymous(), BLOCKING));

        assertThat(busy.calls()).containsExactly(1, 2, 3, 4);
        assertThat(idle.calls()).containsExactly(5, 6, 7, 8);
    }

    @Test
    void aJobsPeriodCountsOnFromAnEarlierFrontAndAnOutageOnlyDelaysIt() throws IOException {
        start();
        rig.jobElapsed = Duration.ofMinutes(59);
        ScriptedWorker worker = rig.join(8);
        rig.pass(ofSeconds(55));
        assertThat(worker.events()).isEmpty();
        rig.pass(ofSeconds(6));
        worker.fail(worker.events().get(0), ResultCode.RENDEZVOUS_DATABASE_TEMPORARILY_UNAVAILABLE);
        rig.pass(ofSeconds(3));
        assertThat(rig.jobElapsed)
                .as("a run that has not ended is still due after a restart")
                .isEqualTo(Duration.ofMinutes(59));

        worker.writeSuccess(worker.events().get(1));
        rig.turn();
        assertThat(rig.jobElapsed).isBetween(ofSeconds(3), ofSeconds(5));
    }

    @Test
    void callsGoToAWorkerOnlyAsFarAsItHasRoom() throws IOException {
        start();
        ScriptedWorker first = rig.join(2);
        ScriptedWorker second = rig.join(2);
        rig.call(rig.anonymous(), BLOCKING);
        rig.call(rig.anonymous(), BLOCKING);
        assertThat(List.of(first.calls().size(), second.calls().size())).containsExactly(1, 1);

        rig.call(rig.anonymous(), BLOCKING);
        rig.call(rig.anonymous(), BLOCKING);
        int waiting = rig.call(rig.anonymous(), BLOCKING);
        rig.call(rig.anonymous(), NON_BLOCKING);
        assertThat(rig.router.workers().waitingCalls(0)).isOne();

        second.succeed(second.calls().get(0));
        assertThat(second.calls()).contains(waiting);
    }

    @Test
    void aDeadWorkerFailsOnlyWhatItHadStartedAndNotAnswered() throws IOException {
        start();
        ScriptedWorker doomed = rig.join(8);
        int answered = rig.call(rig.anonymous(), BLOCKING);
        int started = rig.call(rig.anonymous(), BLOCKING);
        int untouched = rig.call(rig.anonymous(), BLOCKING);
        ScriptedWorker other = rig.join(8);
        doomed.writeSuccess(doomed.find(answered));
        doomed.start(started);

        rig.kill(doomed);

        assertThat(rig.output).containsExactly("1 ok", "2 Core::OperationAborted");
        assertThat(other.calls()).containsExactly(untouched);
    }

    @Test
    void aStalledWorkerCannotStartWhatWasTakenFromIt() throws IOException {
        start();
        ScriptedWorker stalled = rig.join(8);
        stalled.frozen = true;
        int call = rig.call(rig.anonymous(), BLOCKING);
        ScriptedWorker other = rig.join(8);

        rig.pass(ofMillis(150));
        stalled.frozen = false;
        stalled.read();

        assertThat(other.calls()).containsExactly(call);
        assertThat(stalled.start(call)).isFalse();
    }

    @Test
    void theDeadlineAnswersOnceButHoldsConnectionAndGroupUntilTheHandlerEnds() throws IOException {
        start("workers.call-timeout=1s");
        ScriptedWorker worker = rig.join(8);
        CallQueue queue = rig.anonymous();
        worker.start(rig.call(queue, GROUPED));
        rig.call(queue, BLOCKING);
        rig.call(rig.anonymous(), GROUPED);

        rig.pass(ofSeconds(2));
        assertThat(rig.output).containsExactly("1 Core::Timeout");
        assertThat(worker.told).hasAtLeastOneElementOfType(ToWorker.Interrupt.class);
        assertThat(worker.calls()).containsExactly(1);

        worker.succeed(1, new Effect.Disconnect(1, true));
        assertThat(rig.output).as("a call that timed out has no effect").containsExactly("1 Core::Timeout");
        assertThat(worker.calls()).containsExactlyInAnyOrder(1, 2, 3);
    }

    @Test
    void aWorkerWithAHungHandlerFinishesItsOtherCallsBeforeItIsSentAway() throws IOException {
        start("workers.call-timeout=3s");
        ScriptedWorker worker = rig.join(8);
        worker.start(rig.call(rig.anonymous(), BLOCKING));
        rig.pass(ofSeconds(7));
        int healthy = rig.call(rig.anonymous(), BLOCKING);
        rig.pass(ofSeconds(2));
        assertThat(rig.router.workers().status(false, 0).get(0).state()).isEqualTo(WorkerState.HUNG);
        assertThat(worker.told).doesNotHaveAnyElementsOfTypes(ToWorker.Exit.class);

        worker.succeed(healthy);
        rig.pass(ofMillis(50));

        assertThat(worker.told).contains(new ToWorker.Exit(true));
    }

    @Test
    void waitingIsBoundedInCountAndTimeButNotBehindOnesOwnCall() throws IOException {
        start("limits.waiting-calls=1", "limits.waiting-time=1s", "limits.waiting-per-connection=1");
        ScriptedWorker worker = rig.join(1);
        CallQueue queue = rig.anonymous();
        rig.call(queue, BLOCKING);
        int behindOwn = rig.call(queue, BLOCKING);
        rig.call(queue, BLOCKING);
        rig.call(rig.anonymous(), BLOCKING);
        rig.call(rig.anonymous(), BLOCKING);
        assertThat(rig.output).containsExactly("3 RendezVous::LimitExceeded", "5 RendezVous::LimitExceeded");

        rig.pass(ofSeconds(2));
        worker.succeed(1);

        assertThat(rig.output).endsWith("4 RendezVous::LimitExceeded", "1 ok");
        assertThat(worker.calls()).containsExactly(1, behindOwn);
    }

    @Test
    void aPoolThatIsFullOfBytesLeavesTheOthersTheirShare() throws IOException {
        start("limits.waiting-bytes=40000", "pools.slow.plugins=[plugin112]");
        rig.join(1);
        rig.join("slow", 1, false, 1, 112);
        for (int i = 0; i < 3; i++) {
            rig.call(rig.anonymous(), 112, BLOCKING, 6000);
        }
        rig.call(rig.anonymous(), PROTOCOL, BLOCKING, 6000);
        rig.call(rig.anonymous(), PROTOCOL, BLOCKING, 6000);

        assertThat(rig.output).containsExactly("3 RendezVous::LimitExceeded");
    }

    @Test
    void callsAndCloseEventsWaitForTheFirstWorker() throws IOException {
        start();
        int call = rig.call(rig.anonymous(), BLOCKING);
        rig.call(rig.anonymous(), 99);
        rig.dispatcher.post(CLOSED, null, null);
        rig.pass(ofSeconds(5));
        assertThat(rig.output).isEmpty();

        ScriptedWorker worker = rig.join(8);

        assertThat(worker.calls()).containsExactly(call);
        assertThat(worker.events()).hasSize(1);
        assertThat(rig.output).containsExactly("2 Core::NotImplemented");
    }

    @Test
    void aCloseEventGetsThreeAttemptsAndADatabaseOutageUsesUpNone() throws IOException {
        start();
        ScriptedWorker worker = rig.join(8);
        rig.dispatcher.post(CLOSED, null, null);
        rig.turn();
        for (int attempt = 0; attempt < 7; attempt++) {
            ResultCode error =
                    attempt < 4 ? ResultCode.RENDEZVOUS_DATABASE_TEMPORARILY_UNAVAILABLE : ResultCode.CORE_EXCEPTION;
            worker.fail(worker.events().get(attempt), error);
            rig.pass(ofSeconds(3));
        }

        assertThat(worker.events()).hasSize(7);
        assertThat(rig.dispatcher.openEvents()).isZero();
    }

    @Test
    void aJobRunsOnOneWorkerAndKeepsItsRhythmAcrossAReload() throws IOException {
        start();
        ScriptedWorker old = rig.join(8);
        rig.pass(Duration.ofMinutes(59));
        ScriptedWorker first = rig.join("default", 2, true, 8, PROTOCOL);
        ScriptedWorker second = rig.join("default", 2, true, 8, PROTOCOL);
        rig.router.workers().promote(2, List.of(), Duration.ofMinutes(59).toNanos());
        rig.pass(ofSeconds(65));

        assertThat(old.events()).isEmpty();
        assertThat(first.events().size() + second.events().size()).isOne();
    }

    @Test
    void aWorkerThatJoinsAfterItsGenerationWasReplacedLeavesTheRoutesAlone() throws IOException {
        start();
        ScriptedWorker current = rig.join("default", 2, true, 8, 112);
        rig.router.workers().promote(2, List.of(), 0);
        ScriptedWorker late = rig.join("default", 1, false, 8, PROTOCOL);

        int call = rig.call(rig.anonymous(), 112, BLOCKING, 0);
        rig.pass(ofMillis(50));

        assertThat(current.calls()).containsExactly(call);
        assertThat(late.told).contains(new ToWorker.Exit(false)).doesNotHaveAnyElementsOfTypes(ToWorker.Activate.class);
    }

    @Test
    void eventsInAConnectionsQueueDoNotCountAsItsWaitingCalls() throws IOException {
        start("limits.waiting-per-connection=1");
        rig.join(8);
        CallQueue queue = rig.anonymous();
        for (int i = 0; i < 3; i++) {
            rig.dispatcher.post(CLOSED, null, queue);
        }

        for (int i = 0; i < 3; i++) {
            rig.call(queue, BLOCKING);
        }

        assertThat(rig.output).containsExactly("3 RendezVous::LimitExceeded");
    }

    @Test
    void anExclusivePoolsNextWorkerWaitsUntilTheLastHasGone() throws IOException {
        start("pools.one.plugins=[plugin112]", "pools.one.exclusive=true");
        ScriptedWorker old = rig.join("one", 1, false, 8, 112);
        int running = rig.call(rig.anonymous(), 112, BLOCKING, 0);
        ScriptedWorker next = rig.join("one", 2, true, 8, 112);
        rig.router.workers().promote(2, List.of(), 0);
        int later = rig.call(rig.anonymous(), 112, BLOCKING, 0);
        old.succeed(running);
        rig.pass(ofMillis(50));
        assertThat(old.told).contains(new ToWorker.Exit(false));
        assertThat(next.told).doesNotHaveAnyElementsOfTypes(ToWorker.Activate.class);

        rig.kill(old);

        assertThat(next.calls()).containsExactly(later);
    }

    @Test
    void aPushWaitsForTheReplyOnlyOfAMethodThatHoldsPushes() throws IOException {
        start();
        ScriptedWorker worker = rig.join(8);
        for (int method : List.of(BLOCKING, RouterRig.HOLDS_PUSHES)) {
            int listing = rig.call(rig.anonymous(), method);
            worker.succeed(rig.call(rig.anonymous(), BLOCKING), RouterRig.push(1));
            worker.succeed(listing);
        }
        assertThat(rig.output).containsExactly("2 ok", "push", "1 ok", "4 ok", "3 ok", "push");
    }
}
