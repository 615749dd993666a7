package org.nexq.plugins.datastore;

import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.nexq.testkit.TestServer;

/** Seeded objects, written straight into the tables. */
final class Samples {
    static final Instant START = Instant.parse("2024-01-01T00:00:00Z");

    /** One object in ten is for friends, and one in ten has no rating slot. */
    record Sample(
            long id,
            long owner,
            int type,
            String tag,
            Access access,
            long size,
            Instant created,
            boolean rated,
            long total) {}

    private Samples() {}

    static List<Sample> insert(
            TestServer server, Random random, int first, int count, int owners, int types, int tags) {
        List<Sample> samples = IntStream.range(first, first + count)
                .mapToObj(i -> new Sample(
                        StoredObject.FIRST_PLAYERS_ID + i,
                        1000 + random.nextInt(owners),
                        skewed(random, types),
                        "tag" + skewed(random, tags),
                        random.nextInt(10) == 0 ? Access.FRIENDS : Access.PUBLIC,
                        random.nextInt(50),
                        START.plusSeconds(i),
                        random.nextInt(10) > 0,
                        random.nextInt(5000)))
                .toList();
        server.sql(sql -> {
            sql.batch(
                    "INSERT INTO datastore_objects VALUES (" + "?, ".repeat(23) + "?)",
                    samples.stream()
                            .map(each -> new StoredObject(
                                            each.id,
                                            each.owner,
                                            each.size,
                                            "Course " + each.total,
                                            each.type,
                                            new byte[140],
                                            each.access,
                                            Access.PRIVATE,
                                            each.created,
                                            each.created,
                                            90,
                                            0,
                                            0,
                                            0,
                                            0,
                                            each.created,
                                            StoredObject.FOREVER,
                                            1,
                                            1,
                                            1,
                                            "0".repeat(32),
                                            true,
                                            false,
                                            StoredObject.NO_SLOT)
                                    .values())
                            .toList());
            sql.batch(
                    "INSERT INTO datastore_tags VALUES (?, ?, 0)",
                    samples.stream().map(each -> List.of(each.id, each.tag)).toList());
            sql.batch(
                    "INSERT INTO datastore_ratings VALUES (?, 0, 0, 0, 0, 0, 0, 0, 0, 0, ?, 1, ?)",
                    samples.stream()
                            .filter(Sample::rated)
                            .map(each -> List.of(each.id, each.total, (double) each.total))
                            .toList());
            return sql.update("UPDATE datastore_ids SET next_id = ?", StoredObject.FIRST_PLAYERS_ID + first + count);
        });
        return samples;
    }

    /** Each doubling of the value is as likely as the others, so there are very common values and very rare ones. */
    static int skewed(Random random, int bound) {
        return (int) Math.pow(bound, random.nextDouble());
    }
}
