package org.nexq.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.nexq.testkit.Fixtures.errorOf;
import static org.nexq.testkit.Fixtures.newsOf;
import static org.nexq.testkit.Fixtures.plugin;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.nexq.api.Notifications;
import org.nexq.api.Push;
import org.nexq.api.Sessions;
import org.nexq.model.NexException;
import org.nexq.model.NotificationEvent;
import org.nexq.model.ResultCode;

class PushTest {
    private final List<String> verdicts = new ArrayList<>();
    private Push<Notifications> notifications;
    private final Script script = new Script(setup -> {
        notifications = setup.push(Notifications.class);
        setup.onDelivery(verdict -> verdicts.add(verdict.token() + " " + verdict.pid() + " " + verdict.acknowledged()));
    });

    @RegisterExtension
    final TestServer server = TestServer.of(
            script, plugin("other", setup -> setup.onDelivery(verdict -> verdicts.add("another plugin's"))));

    @Test
    void reachesAConnectionAPlayersNewestOrATopicInOrder() {
        TestPlayer old = server.connect(1000);
        TestPlayer ann = server.connect(1000);
        TestPlayer bob = server.connect(1001);

        script.run(bob, call -> {
            script.news.toTopic("room").news("topic");
            call.sessions().subscribe(ann.caller().connectionId(), "room");
            call.sessions().subscribe(bob.caller().connectionId(), "room");
            script.news.toPid(1000).news("pid");
            script.news.toConnection(old.caller().connectionId()).news("connection");
            script.news.toPid(9999).news("nobody");
        });

        assertThat(newsOf(old)).containsExactly("connection");
        assertThat(newsOf(ann)).containsExactly("topic", "pid");
        assertThat(newsOf(bob)).containsExactly("topic");
    }

    @Test
    void aSubscriptionEndsOnRequestOrWithItsConnection() {
        List<TestPlayer> players =
                LongStream.range(1, 4).mapToObj(server::connect).toList();
        Sessions sessions = server.context().sessions();
        players.forEach(player -> sessions.subscribe(player.caller().connectionId(), "room"));

        sessions.unsubscribe(players.get(0).caller().connectionId(), "room");
        players.get(1).disconnect();
        TestPlayer back = server.connect(2);
        script.news.toTopic("room").news("still here");

        assertThat(players).map(Fixtures::newsOf).containsExactly(List.of(), List.of(), List.of("still here"));
        assertThat(newsOf(back)).isEmpty();
    }

    @Test
    void onlyReliablePushesSurviveLossAndTrackedOnesGetAVerdict() {
        TestPlayer ann = server.connect(1000);
        TestPlayer bob = server.connect(1001);
        bob.setLossy(true);

        script.run(
                ann,
                call -> LongStream.of(1000, 1001, 1002).forEach(pid -> {
                    script.news.toPid(pid).news("reliable");
                    script.news.unreliable().toPid(pid).news("unreliable");
                    script.news.tracked(7).toPid(pid).news("tracked");
                }));

        assertThat(newsOf(ann)).containsExactly("reliable", "unreliable", "tracked");
        assertThat(newsOf(bob)).containsExactly("reliable");
        assertThat(verdicts).containsExactly("7 1000 true", "7 1001 false", "7 1002 false");
    }

    @Test
    void onAnotherThreadAPushLeavesAtOnce() {
        TestPlayer ann = server.connect(1000);

        ResultCode error = errorOf(() -> script.run(ann, call -> {
            script.news.toPid(1000).news("the handler's");
            CompletableFuture.runAsync(() -> script.news.toPid(1000).news("the thread's"))
                    .join();
            throw new NexException(ResultCode.CORE_ACCESS_DENIED);
        }));

        assertThat(error).isEqualTo(ResultCode.CORE_ACCESS_DENIED);
        assertThat(newsOf(ann)).containsExactly("the thread's");
    }

    @Test
    void eachRecipientGetsStructureHeadersOrNoneAsItNegotiated() {
        TestPlayer plain = server.player(1).minorVersion(2).connect();
        TestPlayer headed = server.player(2).minorVersion(4).connect();
        NotificationEvent event = new NotificationEvent(1, 2, 3, 4, "");
        for (TestPlayer player : List.of(plain, headed)) {
            server.context().sessions().subscribe(player.caller().connectionId(), "all");
        }

        notifications.toTopic("all").processNotificationEvent(event);

        String fields = "01000000" + "02000000" + "03000000" + "04000000" + "010000" + "00000000";
        assertThat(plain.takePushes().get(0).bytes()).asHexString().isEqualTo(fields);
        assertThat(headed.takePushes().get(0).bytes()).asHexString().isEqualTo("0017000000" + fields);
    }

    @Test
    void anOutboxIsBounded() {
        TestPlayer ann = server.connect(1000);
        String text = "x".repeat(60_000);

        assertThatThrownBy(() -> script.run(
                        ann,
                        call -> IntStream.range(0, 1000)
                                .forEach(i -> script.news.toPid(1000).news(text))))
                .hasMessageContainingAll("Core::BufferOverflow", "32 MiB");
        assertThat(ann.takePushes()).isEmpty();
    }
}
