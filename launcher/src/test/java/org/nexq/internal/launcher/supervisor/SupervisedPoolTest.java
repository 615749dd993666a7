package org.nexq.internal.launcher.supervisor;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.nexq.internal.launcher.process.ConfigSource;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.status.FrontStatus;
import org.nexq.internal.status.WorkerState;

/** A reload of a pool that is scaled to 0. A shell script stands in for the worker. */
class SupervisedPoolTest {
    @TempDir
    Path home;

    private final Semaphore news = new Semaphore(0);
    private SupervisedPool pool;
    private Generation candidate;

    @BeforeEach
    void scaleToZero() {
        System.setProperty("nexq.command", home.resolve("bin/nexq").toString());
        var source = new ConfigSource(null, List.of());
        StateDirectory state = StateDirectory.create(home.resolve("run"));
        Generation first = Generation.first(source, state);
        candidate = first.successor(2, source, state);
        pool = new SupervisedPool(
                "default", new SupervisorContext(state, new FrontClient(state::frontSocket), news::release), first);
        pool.scale(0);
    }

    @Test
    void brokenPluginsFailTheReload() throws IOException, InterruptedException {
        startWorker("printf '\\001failed The plugin is broken.\\n'; exit 2");

        assertThat(awaitEnd()).singleElement().satisfies(loss -> {
            assertThat(loss.generation()).isSameAs(candidate);
            assertThat(loss.cause()).hasMessage("The plugin is broken.");
        });
        assertThat(pool.canSwitchTo(candidate)).isFalse();
    }

    @Test
    void soundPluginsTakeOverOnceTheWorkerThatTriedThemHasGone() throws IOException, InterruptedException {
        startWorker("read -r never");
        long pid = pool.supervisorStatus().starting().get(0).pid();
        var worker = new FrontStatus.Worker(
                pid, "default", WorkerState.STARTING, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, List.of(), null);
        var front = new FrontStatus.Front(1, "1.2.3", 0, false, false, 0, 0, 0, 0, 0, 0);

        pool.observe(
                new FrontStatus(
                        front, List.of(), List.of(worker), List.of(), List.of(), List.of(), List.of(), List.of(), null),
                false,
                System.nanoTime());
        assertThat(pool.canSwitchTo(candidate)).isFalse();
        pool.converge(candidate, System.nanoTime());

        assertThat(awaitEnd()).isEmpty();
        pool.converge(candidate, System.nanoTime());
        assertThat(pool.canSwitchTo(candidate)).isTrue();
        assertThat(pool.isSettled()).isTrue();
    }

    private void startWorker(String commands) throws IOException {
        Path script = Files.createDirectory(home.resolve("bin")).resolve("nexq");
        assertThat(Files.writeString(script, "#!/bin/sh\n" + commands + "\n")
                        .toFile()
                        .setExecutable(true))
                .isTrue();
        Files.createDirectory(home.resolve("lib"));
        pool.converge(candidate, System.nanoTime());
        assertThat(pool.canSwitchTo(candidate)).isFalse();
    }

    private List<SupervisedPool.Loss> awaitEnd() throws InterruptedException {
        assertThat(news.tryAcquire(90, SECONDS)).as("the worker has ended").isTrue();
        return pool.reap(System.nanoTime());
    }
}
