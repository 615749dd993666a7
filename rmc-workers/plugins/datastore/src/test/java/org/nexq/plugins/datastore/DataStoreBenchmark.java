package org.nexq.plugins.datastore;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.nexq.api.store.SqlDialect;
import org.nexq.model.ResultRange;
import org.nexq.testkit.TestPlayer;
import org.nexq.testsupport.Latencies;

/** Times calls through the worker's codec, dispatch and store, without the network. */
@Tag("long")
@ParameterizedClass
@EnumSource(SqlDialect.class)
class DataStoreBenchmark extends DataStoreFixture {
    private static final int CALLS = 1000;
    private static final int BATCH = 20_000;
    private static final int TYPES = 200;
    private static final int TAGS = 5000;
    private static final int PAGE = 20;

    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(ints = {100_000, 1_000_000})
    void metaAndSearches(int objects) {
        int owners = objects / 10;
        List<Long> readable = new ArrayList<>();
        for (int first = 0; first < objects; first += BATCH) {
            Samples.insert(server, random, first, BATCH, owners, TYPES, TAGS).stream()
                    .filter(each -> each.access() == Access.PUBLIC)
                    .forEach(each -> readable.add(each.id()));
        }
        if (dialect == SqlDialect.POSTGRESQL) {
            // Autovacuum would have done this by the time that a real store is so large.
            server.sql(sql -> sql.update("ANALYZE"));
        }
        TestPlayer player = server.connect(1000);
        System.out.printf("%s, %,d objects%n", dialect, objects);
        time("GetMeta", () -> meta(player, readable.get(random.nextInt(readable.size()))));
        SearchParam all = SearchParam.ofPublic().withPage(new ResultRange(0, PAGE), MetaInfo.EVERYTHING);
        SearchParam newest = all.withOrder(5, true);
        SearchParam best = all.withOrder(SearchParam.byTotal(0), true);
        Map<String, Supplier<SearchParam>> searches = new LinkedHashMap<>();
        searches.put("newest", () -> newest);
        searches.put("best rated", () -> best);
        searches.put("owner, newest", () -> newest.withOwners(List.of(1000L + random.nextInt(owners))));
        searches.put("type, newest", () -> newest.withDataType(Samples.skewed(random, TYPES)));
        searches.put("type, best rated", () -> best.withDataType(Samples.skewed(random, TYPES)));
        searches.put("tag, newest", () -> newest.withTags(List.of("tag" + Samples.skewed(random, TAGS))));
        searches.put("tag, best rated", () -> best.withTags(List.of("tag" + Samples.skewed(random, TAGS))));
        searches.forEach((what, search) -> time(what, () -> player.call("SearchObject", search.get())));
        assertThat(player.call("SearchObject", best.withDataType(TYPES - 1))
                        .as(SearchResult.class)
                        .objects())
                .hasSize(PAGE);
    }

    private static void time(String what, Runnable call) {
        Collections.nCopies(CALLS / 5, call).forEach(Runnable::run);
        Latencies.print(what, Collections.nCopies(CALLS, call));
    }
}
