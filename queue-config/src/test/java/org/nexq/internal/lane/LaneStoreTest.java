package org.nexq.internal.lane;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.nexq.internal.lane.LaneRig.MIB;
import static org.nexq.internal.lane.LaneRig.into;
import static org.nexq.internal.lane.LaneRig.messages;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.nexq.internal.config.QueueConfig;
import org.nexq.internal.process.Threads;

class LaneStoreTest {
    private static final List<byte[]> ONE_MIB = messages(1024, 1024);

    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 3", "4, 4", "16, 16"})
    void lanesCarryManyTimesTheirBudgetWithoutExceedingIt(long maxMib, int lanes) throws IOException {
        try (LaneRig rig = new LaneRig(root, maxMib * MIB, Long.MAX_VALUE)) {
            List<LaneRig.Pair> pairs = new ArrayList<>();
            for (int i = 0; i < lanes; i++) {
                pairs.add(rig.connect());
            }
            for (int i = 0; i < 2 * maxMib; i++) {
                assertThat(pairs.get(i % lanes).send(ONE_MIB)).hasSameSizeAs(ONE_MIB);
                assertThat(pairs.get(i % lanes).sendBack(ONE_MIB)).hasSameSizeAs(ONE_MIB);
                assertThat(rig.store.usedBytes()).isLessThanOrEqualTo(maxMib * MIB);
            }
            rig.stop();
            assertThat(rig.bytesOnDisk()).isBetween(rig.store.usedBytes() * 9 / 10, rig.store.usedBytes());
        }
    }

    @Test
    void busyLanesLeaveRoomForManyMoreAtTheDefaultBudget() throws IOException {
        try (LaneRig rig = new LaneRig(root, 256 * MIB, 64 * MIB)) {
            for (int i = 0; i < 4; i++) {
                LaneRig.Pair pair = rig.connect();
                pair.send(ONE_MIB);
                pair.sendBack(ONE_MIB);
            }
            for (int i = 0; i < 60; i++) {
                assertThat(rig.frontEnd().hasRoom()).isTrue();
            }
            assertThat(rig.bytesOnDisk()).isLessThan(256 * MIB);
        }
    }

    @Test
    void aLaneThatTheBudgetCannotHoldIsRefusedWithTheSettingNamed() throws IOException {
        try (LaneRig rig = new LaneRig(root, MIB, 0)) {
            Lane first = rig.frontEnd();

            assertThatThrownBy(rig::frontEnd)
                    .isInstanceOf(CompletionException.class)
                    .hasMessageContaining("queue.max-bytes");
            assertThat(Lane.list(root)).containsExactly(first.directory());

            first.close();
            assertThat(rig.frontEnd().hasRoom()).isTrue();
        }
    }

    @Test
    void aFullDiskTakesTheRoomAwayUntilSpaceReturns() throws IOException {
        try (LaneRig rig = new LaneRig(root, 16 * MIB, 16 * MIB)) {
            LaneRig.Pair pair = rig.connect();
            Lane front = pair.front().lane;
            rig.freeBytes = 0;
            List<byte[]> arrived = new ArrayList<>();
            await().pollInSameThread().pollInterval(Duration.ofMillis(1)).until(() -> {
                pair.front().write(new byte[10_000]);
                pair.front().flush();
                pair.worker().lane.poll(into(arrived), 8);
                return rig.store.diskFull();
            });
            assertThat(front.hasRoom()).isFalse();
            assertThat(Direction.REQUEST.segment(front.directory(), 0))
                    .as("history goes first")
                    .doesNotExist();
            assertThatThrownBy(rig::frontEnd).hasMessageContaining("the disk is full");
            assertThat(pair.sendBack(messages(10, 100))).as("answers still fit").hasSize(10);

            rig.freeBytes = Long.MAX_VALUE;

            pair.front().runUntil(front::hasRoom);
            await().until(() -> !rig.store.diskFull());
            pair.worker().runUntil(() -> {
                pair.worker().lane.poll(into(arrived), 8);
                return arrived.size() == front.messagesWritten();
            });
            assertThat(pair.send(ONE_MIB)).containsExactlyElementsOf(ONE_MIB);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10, 3000})
    void anotherFrontGoesOnWhereOneHasHandedOver(int before) throws IOException {
        try (LaneRig first = new LaneRig(root, 16 * MIB, 0);
                LaneRig second = new LaneRig(root, 16 * MIB, 0)) {
            LaneRig.Pair old = first.connect();
            old.send(messages(before, 1000));
            old.sendBack(messages(before, 1000));
            old.worker().runUntil(() -> {
                old.worker().write(new byte[] {7});
                return true;
            });
            Runnable release = Threads.hold(List.of(first.store.thread()), Duration.ofSeconds(30))
                    .orElseThrow();

            LaneRig.Pair next = second.adopt(old);
            List<byte[]> unread = new ArrayList<>();
            next.front().runUntil(() -> next.front().lane.poll(into(unread), 8) > 0);

            assertThat(unread).containsExactly(new byte[] {7});
            assertThat(next.send(ONE_MIB)).containsExactlyElementsOf(ONE_MIB);
            assertThat(next.sendBack(ONE_MIB)).containsExactlyElementsOf(ONE_MIB);
            second.stop();
            release.run();
        }
    }

    @Test
    void withoutHistoryAClosedLaneLeavesNothing() throws IOException {
        try (LaneRig rig = new LaneRig(root, 16 * MIB, 0)) {
            LaneRig.Pair pair = rig.connect();
            pair.send(ONE_MIB);

            pair.front().lane.close();

            await().untilAsserted(() -> {
                assertThat(root).isEmptyDirectory();
                assertThat(rig.store.usedBytes()).isZero();
            });
        }
    }

    @Test
    void aClosedLaneIsHistoryUntilNewerHistoryPushesItOut() throws IOException {
        try (LaneRig rig = new LaneRig(root, 16 * MIB, 2 * MIB)) {
            LaneRig.Pair lost = rig.connect();
            lost.send(messages(1, 10));
            lost.front().lane.close();
            LaneRig.Pair next = rig.connect();
            assertThat(lost.front().lane.directory()).exists();

            for (int i = 0; i < 4; i++) {
                next.send(ONE_MIB);
            }

            await().untilAsserted(
                            () -> assertThat(lost.front().lane.directory()).doesNotExist());
        }
    }

    @Test
    void anEarlierRunsLanesStayWhileTheHistoryHasRoomAndStrangersAreKeptOut() throws IOException {
        try (LaneRig earlier = new LaneRig(root, 16 * MIB, 16 * MIB)) {
            earlier.connect().send(messages(1, 10));
        }
        Path notOurs = Files.createDirectory(root.resolve("lost+found"));
        Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxr-xr-x"));
        assertThat(Lane.list(root)).hasSize(1);

        try (LaneStore next = LaneStore.open(root, new QueueConfig(16 * MIB, 16 * MIB, Duration.ZERO), () -> {})) {
            next.retainLeftovers();
        }
        assertThat(Lane.list(root)).hasSize(1);

        try (LaneStore next = LaneStore.open(root, new QueueConfig(16 * MIB, 0, Duration.ZERO), () -> {})) {
            next.retainLeftovers();
        }
        assertThat(Lane.list(root)).isEmpty();
        assertThat(notOurs).exists();
        assertThat(Files.getPosixFilePermissions(root)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void finishedSegmentsAreUnmapped() throws IOException {
        try (LaneRig rig = new LaneRig(root, 4 * MIB, 0)) {
            LaneRig.Pair pair = rig.connect();
            for (int i = 0; i < 4; i++) {
                pair.sendBack(ONE_MIB);
            }
            assertThat(mappedSegments()).isNotEmpty();
        }
        await().untilAsserted(() -> assertThat(mappedSegments()).isEmpty());
    }

    private List<String> mappedSegments() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains(root.toString()) && line.contains(".cq4"))
                .toList();
    }
}
