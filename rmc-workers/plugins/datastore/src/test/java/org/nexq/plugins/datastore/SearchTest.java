package org.nexq.plugins.datastore;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.nexq.api.store.SqlDialect;
import org.nexq.model.DateTime;
import org.nexq.model.ResultRange;
import org.nexq.plugins.datastore.Samples.Sample;
import org.nexq.testkit.TestPlayer;

/** Compares searches with a model that sorts everything, among enough objects for each way of searching. */
@ParameterizedClass
@EnumSource(SqlDialect.class)
class SearchTest extends DataStoreFixture {
    private final Random random = new Random(1);

    private static SearchResult search(TestPlayer player, SearchParam search) {
        return player.call("SearchObject", search).as(SearchResult.class);
    }

    @Test
    void aPageIsTheOneThatSortingEverythingGives() {
        List<Sample> all = Samples.insert(server, random, 0, 5000, 20, 4, 30);
        TestPlayer ann = server.connect(1000);
        Map<Integer, Comparator<Sample>> orders = Map.of(
                0,
                Comparator.comparing(Sample::id),
                1,
                Comparator.comparing(Sample::size),
                2,
                Comparator.comparing(each -> "" + each.total()),
                3,
                Comparator.comparing(Sample::type),
                5,
                Comparator.comparing(Sample::created),
                6,
                Comparator.comparing(Sample::created),
                64,
                Comparator.comparing(Sample::total),
                96,
                Comparator.comparing(Sample::total));
        Set<Integer> countTypes = new HashSet<>();
        for (int round = 0; round < 300; round++) {
            int target = List.of(1, 1, 1, 11, 6, 14).get(random.nextInt(6));
            int type = random.nextBoolean() ? SearchParam.ANY_TYPE : Samples.skewed(random, 4);
            List<String> tags = random.nextBoolean() ? List.of() : List.of("tag" + Samples.skewed(random, 30));
            List<Long> owners = random.longs(random.nextInt(4) == 0 ? 6 : 0, 1000, 1020)
                    .boxed()
                    .toList();
            int ownerType = random.nextInt(3) == 0 ? 2 : 0;
            Instant before =
                    random.nextBoolean() ? StoredObject.FOREVER : Samples.START.plusSeconds(random.nextInt(5000));
            int column = orders.keySet().stream().sorted().toList().get(random.nextInt(orders.size()));
            boolean descending = random.nextBoolean();
            var range = new ResultRange(Samples.skewed(random, 2000) - 1, 20);

            Comparator<Sample> ascending = orders.get(column).thenComparing(Sample::id);
            List<Long> expected = all.stream()
                    .filter(each -> switch (target) {
                        case 1 -> each.access() == Access.PUBLIC;
                        case 11 -> each.access() == Access.PUBLIC && each.owner() % 10 != 0;
                        case 6 -> each.access() == Access.FRIENDS && each.owner() % 10 == 0;
                        default -> each.owner() == 1000;
                    })
                    .filter(each -> (type == SearchParam.ANY_TYPE || type == each.type())
                            && (tags.isEmpty() || tags.contains(each.tag())))
                    .filter(each -> owners.isEmpty() || owners.contains(each.owner()) == (ownerType == 0))
                    .filter(each -> !each.created().isAfter(before) && (column < 64 || each.rated()))
                    .sorted(descending ? ascending.reversed() : ascending)
                    .map(Sample::id)
                    .toList();
            var param = new SearchParam(
                    target,
                    owners,
                    ownerType,
                    List.of(),
                    type,
                    DateTime.NEVER,
                    DateTime.of(before),
                    DateTime.FOREVER,
                    DateTime.FOREVER,
                    0,
                    tags,
                    column,
                    descending,
                    range,
                    0,
                    0,
                    false,
                    true,
                    List.of());
            SearchResult found = search(ann, param);

            assertThat(found.objects())
                    .as("%s", param)
                    .map(MetaInfo::dataId)
                    .isEqualTo(expected.stream().skip(range.offset()).limit(20).toList());
            assertThat(found.totalCount())
                    .isBetween(found.totalCountType() == 0 ? expected.size() : 1L, (long) expected.size());
            countTypes.add(found.totalCountType());
        }
        assertThat(countTypes).containsOnly(0, 1);

        SearchParam anyFive = SearchParam.ofPublic().withPage(new ResultRange(0xFFFF_FFFFL, 5), 0);
        Set<Long> thousands = IntStream.range(0, 60)
                .boxed()
                .flatMap(i -> search(ann, anyFive).objects().stream())
                .map(each -> each.dataId() / 1000)
                .collect(Collectors.toSet());
        assertThat(thousands).hasSizeGreaterThan(2);
    }
}
