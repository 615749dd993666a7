package org.nexq.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.nexq.testkit.Fixtures.plugin;
import static org.nexq.testkit.Fixtures.refusalOf;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.nexq.api.Attribute;
import org.nexq.api.CloseReason;
import org.nexq.api.ConnectionsLost;
import org.nexq.api.Endpoint;
import org.nexq.api.Plugin;
import org.nexq.api.Push;

class EventsTest {
    private static final Attribute<String> ROOM = Attribute.of("test.room", String.class);

    private final List<String> seen = new ArrayList<>();

    @ParameterizedTest
    @EnumSource
    void aSecureConnectionHasOneConnectAndOneCloseEventWithItsLastEntry(CloseReason reason) {
        try (TestServer server = TestServer.of(plugin("rooms", setup -> {
            setup.onConnect(session -> setup.context().sessions().set(session.connectionId(), ROOM, "hall"));
            setup.onClose(closed -> seen.add(
                    closed.session().pid() + " " + closed.session().get(ROOM).orElseThrow() + " " + closed.reason()));
        }))) {
            server.player(1).endpoint(Endpoint.AUTH).connect().disconnect(reason);
            TestPlayer ann = server.connect(1000);
            ann.disconnect(reason);
            ann.disconnect();

            assertThat(seen).containsExactly("1000 hall " + reason);
        }
    }

    @Test
    void aCloseListenerGetsThreeAttemptsAndOnlyTheGoodOneCounts() {
        AtomicInteger attempts = new AtomicInteger();
        try (TestServer server = TestServer.of(plugin("shaky", setup -> {
            Push<Fixtures.News> news = setup.push(Fixtures.News.class);
            setup.onClose(closed -> {
                news.toPid(1).news("attempt " + attempts.incrementAndGet());
                if (attempts.get() != 3) {
                    throw new IllegalStateException("on purpose");
                }
            });
        }))) {
            TestPlayer watcher = server.connect(1);
            server.connect(2).disconnect();
            assertThatThrownBy(server.connect(3)::disconnect)
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContainingAll("shaky", "on purpose");

            assertThat(attempts).hasValue(6);
            assertThat(Fixtures.newsOf(watcher)).containsExactly("attempt 3");
        }
    }

    @Test
    void aFrontsRestartNamesTheLostConnectionsAndNoLaterOne() {
        List<ConnectionsLost> notices = new ArrayList<>();
        try (TestServer server = TestServer.of(plugin("seats", setup -> {
            setup.onConnectionsLost(notices::add);
            setup.onClose(closed -> seen.add("closed"));
        }))) {
            TestPlayer before = server.connect(1000);
            server.restartFront();
            TestPlayer after = server.connect(1000);

            assertThat(notices).singleElement().satisfies(lost -> {
                assertThat(before.caller().connectionId()).isBetween(lost.firstConnectionId(), lost.lastConnectionId());
                assertThat(after.caller().connectionId()).isGreaterThan(lost.lastConnectionId());
            });
            assertThat(before.isConnected()).isFalse();
            assertThat(seen).isEmpty();
        }
    }

    @Test
    void jobsRunAtEachTimeThatTheClockPasses() {
        try (TestServer server = TestServer.of(plugin("jobs", setup -> {
            setup.every(
                    Duration.ofMinutes(2),
                    "two",
                    () -> seen.add("two " + setup.context().clock().instant()));
            setup.every(
                    Duration.ofMinutes(3),
                    "three",
                    () -> seen.add("three " + setup.context().clock().instant()));
        }))) {
            server.advance(Duration.ofSeconds(150));
            server.restartWorker();
            server.advance(Duration.ofSeconds(150));

            assertThat(seen)
                    .containsExactly(
                            "two 2025-01-01T12:02:00Z", "three 2025-01-01T12:03:00Z", "two 2025-01-01T12:04:00Z");
            assertThat(server.clock().instant()).isEqualTo("2025-01-01T12:05:00Z");
        }
    }

    @Test
    void pluginsStopInTheReverseOfTheirStart() {
        TestServer.of(hooked("a"), hooked("b")).start().close();

        assertThat(seen).containsExactly("start a", "start b", "stop b", "stop a");
    }

    @Test
    void aFailedStartStopsWhatHadStarted() {
        Plugin broken = plugin(
                "broken",
                setup -> setup.onStart(() -> setup.context().sessions().count()));

        assertThat(refusalOf(hooked("a"), broken, hooked("c")))
                .contains("The plugin broken failed to start", "cannot be read in onStart");
        assertThat(seen).containsExactly("start a", "stop a");
    }

    private Plugin hooked(String name) {
        return plugin(name, setup -> {
            setup.onStart(() -> seen.add("start " + name));
            setup.onStop(() -> seen.add("stop " + name));
        });
    }
}
