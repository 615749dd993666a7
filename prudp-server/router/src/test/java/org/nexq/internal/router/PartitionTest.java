package org.nexq.internal.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.nexq.internal.router.RouterRig.GROUPED;
import static org.nexq.internal.router.RouterRig.PARTITIONED;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.nexq.internal.envelope.FrontQuery;
import org.nexq.internal.envelope.ToFront;
import org.nexq.internal.envelope.ToWorker;
import org.nexq.internal.router.RouterRig.ScriptedWorker;

class PartitionTest {
    private RouterRig rig;
    private ScriptedWorker worker;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        rig = new RouterRig(directory);
        worker = rig.join(64);
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void callsRunSideBySideButOneAtATimeInEachPartition() {
        int first = enter(1, 7);
        int second = enter(2, 7);
        int other = enter(3, 8);
        assertThat(granted()).containsExactly(first, other);

        worker.succeed(first);

        assertThat(granted()).containsExactly(first, other, second);
    }

    @Test
    void aCallThatNeedsTheWholeGroupRunsAloneAndIsNotOvertaken() {
        int before = rig.call(rig.player(1), PARTITIONED);
        int whole = rig.call(rig.player(2), GROUPED);
        int after = rig.call(rig.player(3), PARTITIONED);
        assertThat(worker.calls()).containsExactly(before);

        worker.succeed(before);
        assertThat(worker.calls()).containsExactly(before, whole);

        worker.succeed(whole);
        assertThat(worker.calls()).containsExactly(before, whole, after);
    }

    @Test
    void twoCallsThatBothNeedAllPartitionsTakeTurns() {
        int first = rig.call(rig.player(1), PARTITIONED);
        int second = rig.call(rig.player(2), PARTITIONED);

        ask(first, new FrontQuery.EnterGroup(worker.find(first).slot(), false));
        assertThat(granted()).isEmpty();
        ask(second, new FrontQuery.EnterGroup(worker.find(second).slot(), false));
        assertThat(granted()).containsExactly(first);

        worker.succeed(first);
        assertThat(granted()).containsExactly(first, second);
    }

    private int enter(long pid, long partition) {
        int call = rig.call(rig.player(pid), PARTITIONED);
        ask(call, new FrontQuery.EnterPartition(worker.find(call).slot(), partition));
        return call;
    }

    private void ask(int call, FrontQuery query) {
        worker.start(call);
        worker.tell(new ToFront.Ask(call, 0, query));
    }

    private List<Integer> granted() {
        return worker.told.stream()
                .filter(ToWorker.Answered.class::isInstance)
                .map(told -> (int) ((ToWorker.Answered) told).queryId())
                .toList();
    }
}
