package org.nexq.plugins.ranking2;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.Month;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CategoryTest {
    @ParameterizedTest
    @CsvSource({
        "DAILY, 0, 2026-01-02T05:00:00Z, 365",
        "WEEKLY, 2, 2026-01-07T05:00:00Z, 52",
        "MONTHLY, 28, 2026-03-28T05:00:00Z, 2",
        "FIRST_WEEKDAY, 0, 2026-03-02T05:00:00Z, 2"
    })
    void resetsComeAtTheirHour(Category.Reset reset, int day, Instant first, int inAYear) {
        var category = new Category(
                null,
                null,
                null,
                null,
                null,
                reset,
                day,
                5,
                inAYear == 2 ? Set.of(Month.MARCH, Month.DECEMBER) : Set.of(),
                null);
        Instant start = Instant.parse("2026-01-01T06:00:00Z");
        long before = category.resetsUpTo(start);

        assertThat(category.resetsUpTo(first.minusSeconds(1))).isEqualTo(before);
        assertThat(category.resetsUpTo(first)).isEqualTo(before + 1);
        assertThat(category.resetsUpTo(start.plus(Duration.ofDays(365)))).isEqualTo(before + inAYear);
    }
}
