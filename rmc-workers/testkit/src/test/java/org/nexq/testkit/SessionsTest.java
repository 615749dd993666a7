package org.nexq.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.nexq.api.Attribute;
import org.nexq.api.Endpoint;
import org.nexq.api.Session;
import org.nexq.api.Sessions;
import org.nexq.model.Default;
import org.nexq.model.Revision;
import org.nexq.model.StationUrl;
import org.nexq.model.U8;

class SessionsTest {
    private static final Attribute<Profile> PROFILE = Attribute.of("test.profile", Profile.class);
    private static final StationUrl URL = StationUrl.parse("prudp:/address=192.0.2.1;port=5000;unknown=kept");

    record Profile(String nickname, List<@U8 Integer> badges) {}

    record GrownProfile(
            String nickname,
            List<@U8 Integer> badges,
            @Revision(1) @Default("7") int level) {}

    private final Script script = new Script();

    @RegisterExtension
    final TestServer server = TestServer.of(script);

    @Test
    void onlySecureConnectionsAreOnlineAndAPidMeansItsNewest() {
        TestPlayer old = server.connect(1000);
        TestPlayer newest = server.connect(1000);
        TestPlayer bob = server.connect(1001);
        TestPlayer guest = server.player(1002).endpoint(Endpoint.AUTH).connect();
        Sessions sessions = server.context().sessions();

        assertThat(sessions.count()).isEqualTo(2);
        assertThat(sessions.byPid(1000).map(Session::connectionId))
                .hasValue(newest.caller().connectionId());
        assertThat(sessions.byPid(1002)).isEmpty();
        assertThat(sessions.byConnection(guest.caller().connectionId()).map(Session::endpoint))
                .hasValue(Endpoint.AUTH);
        assertThat(sessions.byRvConnection(bob.caller().rvConnectionId()).map(Session::pid))
                .hasValue(1001L);
        assertThat(sessions.byRvConnection(bob.caller().rvConnectionId() + (1L << 32)))
                .isEmpty();

        newest.disconnect();
        assertThat(sessions.byPid(1000).map(Session::connectionId))
                .hasValue(old.caller().connectionId());
    }

    @Test
    void manyPlayersAreFoundInTheGivenOrderAndListedInPages() {
        LongStream.of(5000, 3, 1200).forEach(server::connect);
        Sessions sessions = server.context().sessions();
        List<Long> descending =
                LongStream.range(0, 6000).mapToObj(i -> 6000 - i).toList();

        assertThat(sessions.byPids(descending)).extracting(Session::pid).containsExactly(5000L, 1200L, 3L);
        assertThat(sessions.list(0, 2)).extracting(Session::pid).containsExactly(3L, 1200L);
        assertThat(sessions.list(1200, 2)).extracting(Session::pid).containsExactly(5000L);
        assertThatThrownBy(() -> sessions.list(0, 1001)).hasMessageContaining("1 to 1000");
    }

    @Test
    void aHandlerSeesItsOwnWritesAndOthersSeeThemOnceItHasReturned() {
        TestPlayer ann = server.connect(1000);
        Profile profile = new Profile("アン", List.of(1, 255));

        script.run(ann, call -> {
            call.sessions().set(call.caller().connectionId(), PROFILE, profile);
            call.sessions().setStationUrls(call.caller().connectionId(), List.of(URL));
            assertThat(call.session().get(PROFILE)).hasValue(profile);
            assertThat(call.session().stationUrls()).containsExactly(URL);
            assertThat(CompletableFuture.supplyAsync(ann::session).join().get(PROFILE))
                    .isEmpty();
        });

        server.restartWorker();
        assertThat(ann.session().get(PROFILE)).hasValue(profile);
        assertThat(ann.session().stationUrls()).containsExactly(URL);

        script.run(ann, call -> call.sessions().remove(call.caller().connectionId(), PROFILE));
        assertThat(ann.session().get(PROFILE)).isEmpty();
    }

    @Test
    void anAttributesRecordMayGrowAcrossAReload() {
        TestPlayer ann = server.connect(1000);
        server.context().sessions().set(ann.caller().connectionId(), PROFILE, new Profile("Ann", List.of()));

        assertThat(ann.session().get(Attribute.of(PROFILE.name(), GrownProfile.class)))
                .hasValue(new GrownProfile("Ann", List.of(), 7));
    }

    @Test
    void aWriteOverTheLimitFailsTheCall() {
        TestPlayer ann = server.set("limits.session-bytes", "4KiB").connect(1000);
        Profile large = new Profile("x".repeat(5000), List.of());

        assertThatThrownBy(() -> script.run(
                        ann, call -> call.sessions().set(call.caller().connectionId(), PROFILE, large)))
                .hasMessageContainingAll("Core::BufferOverflow", "limits.session-bytes");
    }

    @Test
    void aStationUrlThatCouldNotBeReadBackIsNotStored() {
        TestPlayer ann = server.connect(1000);
        List<StationUrl> grown = List.of(URL.with("padding", "x".repeat(1024)));

        assertThatThrownBy(() ->
                        server.context().sessions().setStationUrls(ann.caller().connectionId(), grown))
                .hasMessageContaining("at most 1024");
        assertThat(ann.session().stationUrls()).isEmpty();
    }

    @Test
    void aKickedPlayerStillGetsTheHandlersPushes() {
        TestPlayer ann = server.connect(1000);
        TestPlayer bob = server.connect(1001);

        script.run(ann, call -> {
            script.news.toPid(1001).news("goodbye");
            call.sessions().disconnect(bob.caller().connectionId());
        });

        assertThat(bob.isConnected()).isFalse();
        assertThat(Fixtures.newsOf(bob)).containsExactly("goodbye");
        assertThat(server.context().sessions().count()).isOne();
    }

    @Test
    void aNonBlockingMethodMayWriteAndPushButNotWait() {
        TestPlayer ann = server.connect(1000);

        script.runNonBlocking(ann, call -> {
            call.sessions().setStationUrls(call.caller().connectionId(), List.of(URL));
            script.news.toPid(1000).news("quick");
            assertThatThrownBy(call::session).hasMessageContaining("Script.NonBlocking is marked non-blocking");
            assertThatThrownBy(call::sql).hasMessageContaining("cannot use the store");
        });

        assertThat(ann.session().stationUrls()).containsExactly(URL);
        assertThat(Fixtures.newsOf(ann)).containsExactly("quick");
    }
}
