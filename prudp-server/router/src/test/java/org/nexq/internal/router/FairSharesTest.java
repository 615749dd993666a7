package org.nexq.internal.router;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.nexq.internal.router.RouterRig.BLOCKING;
import static org.nexq.internal.router.RouterRig.GROUPED;
import static org.nexq.internal.router.RouterRig.NON_BLOCKING;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.nexq.api.CloseReason;
import org.nexq.api.Endpoint;
import org.nexq.internal.envelope.DirectoryEntry;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.FrontQuery;
import org.nexq.internal.envelope.QueryAnswer;
import org.nexq.internal.envelope.ToFront;
import org.nexq.internal.envelope.ToWorker;
import org.nexq.internal.kerberos.KeyDeriver;
import org.nexq.internal.router.RouterRig.ScriptedWorker;
import org.nexq.internal.router.calls.CallQueue;

class FairSharesTest {

    @TempDir
    Path directory;

    private RouterRig rig;

    @AfterEach
    void close() {
        rig.close();
    }

    /** A worker whose blocking method has been seen to hold the store for this long. */
    private ScriptedWorker start(Duration inStore, int threads, String... settings) throws IOException {
        rig = new RouterRig(directory, settings);
        ScriptedWorker worker = rig.join(threads);
        worker.storeNs = inStore.toNanos();
        worker.succeed(rig.call(rig.player(99), BLOCKING));
        worker.received.clear();
        rig.output.clear();
        return worker;
    }

    private List<Integer> callFromEach(int connections, long pid, int method) {
        return IntStream.range(0, connections)
                .mapToObj(i -> rig.call(rig.player(pid), method))
                .toList();
    }

    @Test
    void anAccountHasTwoCallsInTheStoreHoweverManyConnectionsItHolds() throws IOException {
        ScriptedWorker worker = start(ofMillis(1), 64);
        List<Integer> flood = callFromEach(20, 1, BLOCKING);
        int other = rig.call(rig.player(2), BLOCKING);
        assertThat(worker.calls()).containsExactly(flood.get(0), flood.get(1), other);

        worker.succeed(flood.get(0));

        assertThat(worker.calls()).endsWith(other, flood.get(2));
    }

    @Test
    void anAccountCannotFillASerialGroupsQueue() throws IOException {
        ScriptedWorker worker = start(Duration.ZERO, 64);
        List<Integer> flood = callFromEach(20, 1, GROUPED);
        int other = rig.call(rig.player(2), GROUPED);

        worker.succeed(flood.get(0));
        worker.succeed(flood.get(1));

        assertThat(worker.calls()).containsExactly(flood.get(0), flood.get(1), other);
    }

    @Test
    void anAccountMayUseSpareThreadsButNotTheReserve() throws IOException {
        ScriptedWorker worker = start(Duration.ZERO, 64);
        callFromEach(100, 1, BLOCKING);
        assertThat(worker.calls()).hasSize(56);

        assertThat(callFromEach(2, 2, BLOCKING)).isSubsetOf(worker.calls());
        assertThat(callFromEach(10, 1, NON_BLOCKING)).isSubsetOf(worker.calls());
    }

    @Test
    void callsThatAreStuckInTheStoreLeaveThreadsForLoginsEvenIfNoneHasEndedYet() throws IOException {
        rig = new RouterRig(directory);
        ScriptedWorker worker = rig.join(64);
        IntStream.rangeClosed(1, 150).forEach(pid -> rig.call(rig.player(pid), BLOCKING));
        IntStream.rangeClosed(1, 20)
                .forEach(pid -> rig.call(rig.open(Endpoint.HPP, pid, InetAddress.getLoopbackAddress()), BLOCKING));

        int login = logIn();

        assertThat(worker.calls()).hasSize(1 + 56 + 1).endsWith(login);
    }

    @Test
    void timeInTheStoreIsFreeWhileNobodyElseUsesIt() throws IOException {
        ScriptedWorker worker = start(ofMillis(500), 8);
        rig.pass(ofSeconds(2));
        CallQueue alone = rig.player(1);
        for (int i = 0; i < 20; i++) {
            worker.succeed(rig.call(alone, BLOCKING));
        }

        assertThat(rig.output).hasSize(20);
    }

    @Test
    void anAccountThatOwesTimeInTheStoreWaitsAndReconnectingDoesNotHelp() throws IOException {
        ScriptedWorker worker = start(ofMillis(500), 8);
        CallQueue first = rig.player(1);
        for (int i = 0; i < 3; i++) {
            worker.succeed(rig.call(first, BLOCKING));
        }
        rig.dispatcher.close(first, () -> null);
        rig.pass(ofMillis(100));

        int slowed = rig.call(rig.player(1), BLOCKING);
        int other = rig.call(rig.player(2), BLOCKING);
        rig.pass(ofMillis(1800));
        assertThat(worker.calls()).contains(other).doesNotContain(slowed);
        rig.pass(ofMillis(200));
        assertThat(worker.calls()).contains(slowed);
    }

    @Test
    void aSenderWhoOwesPushesIsRefusedButItsCloseEventDoesNotWait() throws IOException {
        ScriptedWorker worker = start(Duration.ZERO, 8);
        rig.unacknowledged = 1000;
        CallQueue sender = rig.player(1);
        worker.succeed(
                rig.call(sender, NON_BLOCKING),
                Collections.nCopies(30 * 60, RouterRig.push(0)).toArray(Effect[]::new));
        int slowed = rig.call(rig.player(1), NON_BLOCKING);

        rig.dispatcher.close(
                sender,
                () -> new Event.Closed(new DirectoryEntry(RouterRig.peer(1), List.of(), Map.of()), CloseReason.KICKED));
        rig.turn();
        assertThat(worker.events()).hasSize(1);
        rig.pass(ofSeconds(11));

        assertThat(rig.output).endsWith(slowed + " RendezVous::LimitExceeded");
        assertThat(rig.router.pools().get(0).status(0).refused()).isZero();
        assertThat(rig.dispatcher.mayConnect(1, rig.nowNs())).isFalse();
        assertThat(rig.dispatcher.mayConnect(2, rig.nowNs())).isTrue();
    }

    @Test
    void anAccountLeavesOthersRoomToWait() throws IOException {
        start(ofMillis(1), 2, "limits.waiting-calls=20", "limits.waiting-bytes=200000");
        callFromEach(40, 1, BLOCKING);
        for (int connection = 0; connection < 15; connection++) {
            CallQueue queue = rig.player(2);
            IntStream.range(0, 12)
                    .forEach(i -> rig.call(queue, RouterRig.PROTOCOL, i == 0 ? NON_BLOCKING : BLOCKING, 1000));
        }
        assertThat(rig.output).isNotEmpty();
        rig.output.clear();

        CallQueue other = rig.player(3);
        rig.call(other, BLOCKING);
        rig.call(other, RouterRig.PROTOCOL, BLOCKING, 1000);

        assertThat(rig.output).isEmpty();
    }

    @Test
    void callersWhoHaveNotLoggedInLeavePlayersRoomToWait() throws IOException {
        ScriptedWorker worker = start(Duration.ZERO, 1, "limits.waiting-calls=10");
        IntStream.range(0, 20).forEach(i -> logIn());
        assertThat(rig.output).hasSize(20 - worker.calls().size() - 8);
        rig.output.clear();

        rig.call(rig.player(1), BLOCKING);

        assertThat(rig.output).isEmpty();
    }

    @Test
    void aClaimedPidOverHppCostsThatPlayerNothing() throws IOException {
        ScriptedWorker worker = start(ofMillis(1), 8);
        for (int i = 0; i < 5; i++) {
            rig.call(rig.open(Endpoint.HPP, 1, InetAddress.getLoopbackAddress()), BLOCKING);
        }

        int own = rig.call(rig.player(1), BLOCKING);

        assertThat(worker.calls()).hasSize(3).endsWith(own);
    }

    @Test
    void loginsTakeHalfOfTheThreadsAndALongQueueOfThemIsServedNewestFirst() throws IOException {
        ScriptedWorker worker = start(Duration.ZERO, 4);
        List<Integer> logins = IntStream.range(0, 6).mapToObj(i -> logIn()).toList();
        int player = rig.call(rig.player(1), BLOCKING);

        worker.succeed(logins.get(0));
        rig.pass(ofSeconds(2));
        worker.succeed(logins.get(1));

        assertThat(worker.calls()).containsExactly(logins.get(0), logins.get(1), player, logins.get(2), logins.get(5));
    }

    @Test
    void aWorkerDerivesSeveralKeysTogetherButNotForClientsThatHaveGone() throws IOException {
        int batch = KeyDeriver.MAX_BATCH;
        ScriptedWorker worker = start(Duration.ZERO, 2 * (batch + 2));
        List<Integer> logins =
                IntStream.range(0, batch + 2).mapToObj(i -> logIn()).toList();
        logins.forEach(login -> askToDerive(worker, login));
        assertThat(worker.answers()).hasSize(batch).containsOnly(new QueryAnswer.Granted(true));
        rig.hangUp(logins.get(batch));

        worker.tell(new ToFront.Ask(0, 0, new FrontQuery.EndDerivation()));

        assertThat(worker.told)
                .contains(
                        new ToWorker.Answered(logins.get(batch), new QueryAnswer.Granted(false)),
                        new ToWorker.Answered(logins.get(batch + 1), new QueryAnswer.Granted(true)));
    }

    @Test
    void keysAreDerivedOnAllCoresButOne() throws IOException {
        List<ScriptedWorker> workers = new ArrayList<>(List.of(start(Duration.ZERO, 2)));
        while (workers.size() < RouterRig.CORES) {
            workers.add(rig.join(2));
        }

        workers.forEach(worker -> askToDerive(worker, logIn()));

        assertThat(workers).extracting(worker -> worker.answers().size()).containsExactly(1, 1, 0);
    }

    @Test
    void hppRequestsThatNeedAKeyDerivedCountAsLogins() throws IOException {
        ScriptedWorker worker = start(Duration.ZERO, 8, "limits.logins-per-minute=1", "limits.exempt-loopback=false");
        askToDerive(worker, rig.call(rig.open(Endpoint.HPP, 1, InetAddress.getLoopbackAddress()), BLOCKING));
        askToDerive(worker, rig.call(rig.open(Endpoint.HPP, 2, InetAddress.getLoopbackAddress()), BLOCKING));

        assertThat(worker.answers()).containsExactly(new QueryAnswer.Granted(true), new QueryAnswer.Granted(false));
    }

    @Test
    void guestsShareAPidButNotItsLimits() throws IOException {
        ScriptedWorker worker = start(ofMillis(1), 64);
        callFromEach(20, 100, BLOCKING);
        int other = rig.call(rig.open(Endpoint.SECURE, 100, InetAddress.getByName("127.0.0.2")), BLOCKING);
        assertThat(worker.calls()).hasSize(3).endsWith(other);
    }

    private int logIn() {
        return rig.call(
                rig.open(Endpoint.AUTH, 0, InetAddress.getLoopbackAddress()), RouterRig.TICKET_GRANTING, BLOCKING, 0);
    }

    private static void askToDerive(ScriptedWorker worker, int call) {
        worker.tell(new ToFront.Ask(
                call, 0, new FrontQuery.BeginDerivation(worker.find(call).slot())));
    }
}
