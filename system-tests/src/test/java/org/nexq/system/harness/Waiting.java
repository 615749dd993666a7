package org.nexq.system.harness;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.core.ConditionFactory;
import org.nexq.client.NexClient;

/** Waits that are patient enough for a busy machine. */
public final class Waiting {
    public static final Duration PATIENCE = Duration.ofSeconds(90);

    private Waiting() {}

    /** Leaves other threads' exceptions alone, since tests run side by side. */
    public static ConditionFactory patiently(String what) {
        return await(what)
                .atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .pollInSameThread()
                .dontCatchUncaughtExceptions();
    }

    public static void until(String what, Callable<Boolean> condition) {
        patiently(what).until(condition);
    }

    /** A client also closes by itself after a silence, so this checks the cause too. */
    public static void untilDisconnected(NexClient client) {
        until("the client is disconnected", () -> !client.isOpen());
        assertThatThrownBy(() -> client.call(1, 1, new byte[0])).hasMessageContaining("the server closed it");
    }
}
