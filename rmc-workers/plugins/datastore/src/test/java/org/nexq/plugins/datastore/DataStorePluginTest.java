package org.nexq.plugins.datastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.nexq.api.store.SqlDialect;
import org.nexq.testkit.TestPlayer;

@ParameterizedClass
@EnumSource(SqlDialect.class)
class DataStorePluginTest extends DataStoreFixture {
    private static final int NONE = StoredObject.NO_SLOT;
    private static final int HIDDEN = StoredObject.NEEDS_COMPLETION;

    private static ChangeMetaParam change(long id, int mask, String name, Permission permission, List<String> tags) {
        return new ChangeMetaParam(
                id,
                mask,
                name,
                permission,
                permission,
                0,
                new byte[1025],
                tags,
                0,
                0,
                0,
                0,
                ChangeMetaParam.Comparison.NONE,
                PersistenceTarget.NONE);
    }

    private static RatingRules lock(int type, int hour, int duration) {
        return new RatingRules(0x8, 0, type, 0, 0, 0, (byte) hour, (short) duration);
    }

    private static UpdateInfo prepareUpdate(TestPlayer player, long id, int size) {
        return player.call("PrepareUpdateObject", new UpdateParam(id, size, 0, Optional.empty()))
                .as(UpdateInfo.class);
    }

    @Test
    void anObjectExpiresWithItsFileUnlessItIsReadOrInASlot() {
        TestPlayer ann = server.connect(1000);
        long plain = post(ann, FILE, HIDDEN, NONE);
        long renewing = post(ann, FILE, HIDDEN | StoredObject.READ_RENEWS, NONE);
        long saved = post(ann, FILE, HIDDEN, 0);
        server.advance(Duration.ofMinutes(10));
        String url = url(ann, plain);
        url(ann, renewing);
        // The jobs would run 30,000 times in a day, so the rows are aged instead.
        server.sql(sql -> sql.update(
                "UPDATE datastore_objects SET expires = expires - ?",
                Duration.ofDays(1).minusMinutes(5).toMillis()));

        assertRefused("NotFound", () -> meta(ann, plain));
        server.advance(Duration.ofMinutes(2));
        assertThatThrownBy(() -> server.download(url)).hasCauseInstanceOf(NoSuchFileException.class);
        assertThat(server.download(url(ann, renewing)))
                .isEqualTo(server.download(url(ann, saved)))
                .isEqualTo(FILE);
    }

    @Test
    void anUploadLapsesAfterThreeHoursUnlessItNeedsNoReport() {
        TestPlayer ann = server.connect(1000);
        PostInfo reported = prepare(ann, FILE.length, HIDDEN, NONE);
        PostInfo unreported = prepare(ann, FILE.length, 0, 0);
        server.advance(Duration.ofMinutes(5));
        server.upload(reported.url(), FILE);
        server.upload(unreported.url(), FILE);
        server.advance(Duration.ofMinutes(180));

        assertRefused("NotFound", () -> ann.call("CompletePostObject", new CompletePostParam(reported.dataId(), true)));
        assertThat(ann.call("GetPersistenceInfo", 1000, 0)
                        .as(PersistenceInfo.class)
                        .dataId())
                .isEqualTo(unreported.dataId());
        assertThat(List.of(count("nexq_files"), count("datastore_objects"), count("datastore_uploads")))
                .containsExactly(1L, 1L, 0L);
    }

    @Test
    void aQuotaCountsUploadsUnderWayAndLetsASaveBeReplaced() {
        server.set("settings.datastore.max-objects", 3).set("settings.datastore.max-mib", 1);
        TestPlayer ann = server.connect(1000);
        long save = post(ann, new byte[600_000], HIDDEN, 0);
        assertRefused("OverCapacity", () -> prepare(ann, 600_000, HIDDEN, NONE));
        assertRefused("InvalidArgument", () -> prepare(ann, (10 << 20) + 1, HIDDEN, NONE));
        prepareUpdate(ann, save, 1_000_000);
        assertRefused("OverCapacity", () -> prepare(ann, 100_000, HIDDEN, NONE));
        prepare(ann, 0, HIDDEN, NONE);
        prepare(ann, 0, HIDDEN, NONE);
        assertRefused("OverCapacity", () -> prepare(ann, 0, HIDDEN, NONE));

        post(ann, new byte[600_000], HIDDEN, 0);
        prepare(ann, 600_000, HIDDEN, 0);
        assertRefused("OverCapacity", () -> prepare(ann, 600_000, HIDDEN, 0));
        post(server.connect(1001), new byte[600_000], HIDDEN, NONE);
    }

    @Test
    void uploadsAndWritesHaveARate() {
        server.set("settings.datastore.upload-mib-per-hour", 15).set("settings.datastore.writes-per-minute", 100);
        TestPlayer ann = server.connect(1000);
        prepare(ann, 10 << 20, HIDDEN, NONE);
        assertRefused("LimitExceeded", () -> prepare(ann, 10 << 20, HIDDEN, NONE));
        assertRefused("LimitExceeded", () -> ann.call("ResetRatings", Collections.nCopies(100, 1L), false));
    }

    @Test
    void whatBreaksALimitIsRefused() {
        TestPlayer ann = server.connect(1000);
        long id = post(ann, FILE, HIDDEN, NONE);
        List<String> many = IntStream.range(0, 17).mapToObj(String::valueOf).toList();
        Permission crowd = new Permission(Access.LISTED, Collections.nCopies(101, 1L));
        for (ChangeMetaParam bad : List.of(
                change(id, 0x1, "x".repeat(65), crowd, many),
                change(id, 0x1, "a\0b", crowd, many),
                change(id, 0x2, "", crowd, many),
                change(id, 0x8, "", crowd, many),
                change(id, 0x10, "", crowd, many),
                change(id, 0x20, "", crowd, many),
                change(id, 0x20, "", crowd, List.of("a", "a")),
                change(id, 0x20, "", crowd, List.of("x".repeat(25))))) {
            assertRefused("InvalidArgument", () -> ann.call("ChangeMeta", bad));
        }
        assertRefused("InvalidArgument", () -> prepare(ann, 1, 0, 16));
        assertRefused("InvalidArgument", () -> ann.call("GetObjectInfos", Collections.nCopies(101, id)));
        assertRefused("InvalidArgument", () -> ann.call("GetRating", new RatingTarget(id, (byte) 16), 0));
    }

    @Test
    void anOlderUpdateOrOneWhosePermissionIsGoneCannotComplete() {
        TestPlayer ann = server.connect(1000);
        TestPlayer bob = server.connect(1001);
        long id = post(ann, FILE, HIDDEN, NONE);
        UpdateInfo older = prepareUpdate(bob, id, 1);
        UpdateInfo newer = prepareUpdate(ann, id, 2);
        server.upload(older.url(), new byte[1]);
        server.upload(newer.url(), new byte[2]);
        ann.call("CompleteUpdateObject", new CompleteUpdateParam(id, newer.version(), true));
        assertRefused(
                "OperationNotAllowed",
                () -> bob.call("CompleteUpdateObject", new CompleteUpdateParam(id, older.version(), true)));

        UpdateInfo late = prepareUpdate(bob, id, 1);
        server.upload(late.url(), new byte[1]);
        ann.call("ChangeMeta", change(id, 0x4, "", Permission.PRIVATE, List.of()));
        assertRefused(
                "OperationNotAllowed",
                () -> bob.call("CompleteUpdateObject", new CompleteUpdateParam(id, late.version(), true)));
        assertThat(server.download(url(bob, id))).hasSize(2);
    }

    /** The clock starts at noon on Wednesday, 1 January 2025. */
    @Test
    void aRatingLocksItsSlotForThatPlayer() {
        TestPlayer ann = server.connect(1000);
        long id = ann.call(
                        "PostMetaBinary",
                        param(0, 0, NONE, lock(1, 0, 30), lock(2, 5, -1), lock(2, 0, -7), lock(2, 23, -17)))
                .as(Long.class);
        List<String> until = new ArrayList<>();
        for (byte slot = 0; slot < 4; slot++) {
            RatingTarget target = new RatingTarget(id, slot);
            ann.call("RateObject", target, new RateParam(-5, 0), false);
            assertRefused("OperationNotAllowed", () -> ann.call("RateObject", target, new RateParam(1, 0), false));
            until.add(ann.call("GetRatingWithLog", target, 0)
                    .as(RatingWithLog.class)
                    .log()
                    .lockedUntil()
                    .toString());
        }
        assertThat(until)
                .containsExactly(
                        "2025-01-01T12:00:30Z", "2025-01-06T05:00:00Z", "2025-01-12T00:00:00Z", "2025-02-01T23:00:00Z");
        server.advance(Duration.ofSeconds(30));
        assertThat(ann.call("RateObject", new RatingTarget(id, (byte) 0), new RateParam(4, 0), true)
                        .as(RatingInfo.class))
                .isEqualTo(new RatingInfo(4, 2, 0));
    }

    @Test
    void onlyAnOperatorEndsAReviewAndAChangeStartsAnother() {
        server.set("settings.datastore.review", "all");
        TestPlayer ann = server.connect(1000);
        TestPlayer bob = server.connect(1001);
        long id = post(ann, FILE, HIDDEN, NONE);
        assertRefused(
                "OperationNotAllowed",
                () -> ann.call("ChangeMeta", change(id, 0x200, "", Permission.PUBLIC, List.of())));
        String seen = digest(id);
        ann.call("ChangeMeta", change(id, 0x1, "unseen", Permission.PUBLIC, List.of()));
        assertThatThrownBy(() -> server.command("datastore", "approve", id, "--digest", seen))
                .hasMessageContaining("has changed");
        assertThatThrownBy(() -> server.command(
                        "datastore", "approve", prepare(ann, 1, 0, NONE).dataId()))
                .hasMessageContaining("not arrived");
        server.command("datastore", "approve", id, "--digest", digest(id));
        assertThat(meta(bob, id).status()).isZero();

        ann.call("ChangeMeta", change(id, 0x1, "rude", Permission.PUBLIC, List.of()));
        assertRefused("UnderReviewing", () -> meta(bob, id));
        server.command("datastore", "reject", id);
        ann.call("ChangeMeta", change(id, 0x1, "ruder", Permission.PUBLIC, List.of()));
        assertRefused("NotFound", () -> meta(bob, id));
        assertThat(server.command("datastore", "show", id))
                .contains("ruder", "rejected")
                .doesNotContain("password");
        server.command("datastore", "remove", id);
        assertRefused("NotFound", () -> meta(ann, id));
    }

    @Test
    void anOperatorPutsAnObjectThatNoPlayerCanChange(@TempDir Path directory) throws IOException {
        server.set("settings.datastore.bare-urls", true);
        server.command("datastore", "put", 900_000, Files.write(directory.resolve("events"), FILE), "--meta-hex", "0a");
        TestPlayer ann = server.connect(1000);

        assertThat(url(ann, 900_000)).startsWith("127.0.0.1:");
        assertThat(server.download(url(ann, 900_000))).isEqualTo(FILE);
        assertThat(meta(ann, 900_000).metaBinary()).containsExactly(10);
        assertRefused("PermissionDenied", () -> ann.call("DeleteObject", new DeleteParam(900_000, 0)));
    }

    @Test
    void erasingAPlayerTakesTheirObjectsFilesRatingsAndNotifications() {
        TestPlayer ann = server.connect(1000);
        TestPlayer bob = server.connect(1010);
        long bobs = bob.call("PostMetaBinary", param(0, StoredObject.NOTIFY_UPDATE, NONE, lock(0, 0, 0)))
                .as(Long.class);
        Permission forAnn = new Permission(Access.LISTED_FRIENDS, List.of(1000L, 1001L));
        bob.call(
                "ChangeMeta",
                new ChangeMetaParam(
                        bobs,
                        0x12,
                        "",
                        forAnn,
                        forAnn,
                        0,
                        FILE,
                        List.of(),
                        0,
                        0,
                        0,
                        0,
                        ChangeMetaParam.Comparison.NONE,
                        PersistenceTarget.NONE));
        ann.call("GetNotificationUrl", new NotificationUrlParam(""));
        for (TestPlayer player : List.of(ann, ann, bob)) {
            player.call("RateObject", new RatingTarget(bobs, (byte) 0), new RateParam(3, 0), false);
        }
        post(ann, FILE, HIDDEN, 0);
        assertThat(count("datastore_notifications")).isOne();
        assertThat(server.export("datastore", 1000)).contains("\"total\":6", "\"notified_of\":[" + bobs, "signature=");

        server.erase("datastore", 1000);
        assertThat(server.export("datastore", 1000)).doesNotContainPattern("\\d");
        assertThat(meta(bob, bobs).ratings()).containsExactly(new SlotRating(0, new RatingInfo(3, 1, 0)));
        assertThat(count("nexq_files WHERE state <> 'DELETED'")).isZero();
    }

    private String digest(long id) {
        return server.command("datastore", "show", id).replaceFirst("(?s).*\"digest\": ?\"(\\w+)\".*", "$1");
    }

    @Test
    void aSaveThatLeavesItsSlotMakesNoRoomForItsSuccessor() {
        server.set("settings.datastore.max-objects", 1);
        TestPlayer ann = server.connect(1000);
        post(ann, FILE, HIDDEN, 0);
        post(ann, FILE, HIDDEN, 0);
        PostInfo next = prepare(ann, FILE.length, HIDDEN, 0);
        ann.call("UnperpetuateObject", 0, false);
        server.upload(next.url(), FILE);
        assertRefused("OverCapacity", () -> ann.call("CompletePostObject", new CompletePostParam(next.dataId(), true)));
    }

    @Test
    void anUnreportedSaveNeverReplacesANewerOne() {
        TestPlayer ann = server.connect(1000);
        server.upload(prepare(ann, FILE.length, 0, 0).url(), FILE);
        long newer = post(ann, FILE, 0, 0);
        server.advance(Duration.ofSeconds(30));
        assertThat(ann.call("GetPersistenceInfo", 1000, 0)
                        .as(PersistenceInfo.class)
                        .dataId())
                .isEqualTo(newer);
    }

    @Test
    void anUnreportedUploadShowsAsSoonAsItHasArrived() {
        TestPlayer ann = server.connect(1000);
        PostInfo save = prepare(ann, FILE.length, 0, 0);
        server.upload(save.url(), FILE);
        assertThat(ann.call("GetPersistenceInfo", 1000, 0)
                        .as(PersistenceInfo.class)
                        .dataId())
                .isEqualTo(save.dataId());

        server.upload(prepareUpdate(ann, save.dataId(), 1).url(), new byte[] {7});
        UpdateInfo third = prepareUpdate(ann, save.dataId(), 2);
        assertThat(server.download(url(ann, save.dataId()))).containsExactly(7);
        server.upload(third.url(), new byte[] {8, 9});
        assertThat(meta(ann, save.dataId()).size()).isEqualTo(2);
    }

    @Test
    void aTagCountsOnceHoweverOftenASearchRepeatsIt() {
        TestPlayer ann = server.connect(1000);
        long id = post(ann, FILE, HIDDEN, NONE);
        ann.call("ChangeMeta", change(id, 0x20, "", Permission.PUBLIC, List.of("a")));

        SearchParam search = SearchParam.ofPublic().withTags(Collections.nCopies(2000, "a"));
        assertThat(ann.call("SearchObject", search).as(SearchResult.class).objects())
                .map(MetaInfo::dataId)
                .containsExactly(id);
    }
}
