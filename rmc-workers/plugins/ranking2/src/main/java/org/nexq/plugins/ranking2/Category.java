package org.nexq.plugins.ranking2;

import static java.util.Objects.requireNonNullElse;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAdjusters;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An entry of {@code settings.ranking2.categories}. Each key may be left out, and its accessor then gives the default. */
record Category(
        @Nullable Order order,
        @Nullable Keep keep,
        @Nullable Long minScore,
        @Nullable Long maxScore,
        @Nullable Integer lowestRank,
        @Nullable Reset reset,
        @Nullable Integer resetDay,
        @Nullable Integer resetHour,
        Set<Month> resetMonths,
        @Nullable Integer pastSeasons) {
    static final long MAX_SCORE = 0xFFFF_FFFFL;
    static final Category UNDESCRIBED = new Category(null, null, null, null, null, null, null, null, Set.of(), null);

    private static final int DAYS_OF_EVERY_MONTH = 28;

    enum Order {
        ASCENDING,
        DESCENDING
    }

    /** Which of a player's scores in a season counts. */
    enum Keep {
        LATEST,
        BEST
    }

    /** In the order of the protocol's modes. */
    enum Reset {
        NEVER,
        DAILY,
        WEEKLY,
        MONTHLY,
        FIRST_WEEKDAY
    }

    Category {
        require("min-score", minScore, 0, MAX_SCORE);
        require("max-score", maxScore, requireNonNullElse(minScore, 0L), MAX_SCORE);
        require("lowest-rank", lowestRank, 1, Integer.MAX_VALUE);
        require(
                "reset-day",
                resetDay,
                reset == Reset.MONTHLY ? 1 : 0,
                reset == Reset.MONTHLY ? DAYS_OF_EVERY_MONTH : 6);
        require("reset-hour", resetHour, 0, 23);
        require("past-seasons", pastSeasons, 0, 255);
        if (!resetMonths.isEmpty()
                && resetMonths.size() < Month.values().length
                && reset != Reset.MONTHLY
                && reset != Reset.FIRST_WEEKDAY) {
            throw new IllegalArgumentException("reset-months needs the reset monthly or first-weekday");
        }
        resetMonths = resetMonths.isEmpty() ? EnumSet.allOf(Month.class) : EnumSet.copyOf(resetMonths);
    }

    static void require(String key, @Nullable Number value, long min, long max) {
        if (value != null && (value.longValue() < min || value.longValue() > max)) {
            throw new IllegalArgumentException(key + " must be from " + min + " to " + max + ", not " + value);
        }
    }

    @Override
    public Long minScore() {
        return requireNonNullElse(minScore, 0L);
    }

    @Override
    public Long maxScore() {
        return requireNonNullElse(maxScore, MAX_SCORE);
    }

    @Override
    public Integer lowestRank() {
        return requireNonNullElse(lowestRank, Integer.MAX_VALUE);
    }

    @Override
    public Reset reset() {
        return requireNonNullElse(reset, Reset.NEVER);
    }

    @Override
    public Integer resetDay() {
        return requireNonNullElse(resetDay, reset == Reset.MONTHLY ? 1 : 0);
    }

    @Override
    public Integer resetHour() {
        return requireNonNullElse(resetHour, 0);
    }

    @Override
    public Integer pastSeasons() {
        return requireNonNullElse(pastSeasons, reset() == Reset.NEVER ? 0 : 12);
    }

    CategorySetting setting() {
        boolean byMonths = reset == Reset.MONTHLY || reset == Reset.FIRST_WEEKDAY;
        int months = byMonths
                ? resetMonths.stream().mapToInt(month -> 1 << month.ordinal()).sum()
                : 0;
        return new CategorySetting(
                minScore(),
                maxScore(),
                lowestRank(),
                months,
                resetDay(),
                resetHour(),
                reset().ordinal(),
                pastSeasons(),
                order == Order.ASCENDING);
    }

    /** A text that changes whenever the times of the resets do. */
    String schedule() {
        CategorySetting setting = setting();
        return reset() + " " + setting.resetMonths() + " " + resetDay() + " " + resetHour();
    }

    /** Counts the resets from an arbitrary start up to a time. */
    long resetsUpTo(Instant time) {
        LocalDate day = LocalDate.ofInstant(time.minus(Duration.ofHours(resetHour())), ZoneOffset.UTC);
        return switch (reset()) {
            case NEVER -> 0;
            case DAILY -> day.toEpochDay();
            case WEEKLY ->
                Math.floorDiv(
                        day.with(TemporalAdjusters.previousOrSame(DayOfWeek.of(resetDay() + 1)))
                                .toEpochDay(),
                        7);
            case MONTHLY, FIRST_WEEKDAY ->
                (long) day.getYear() * resetMonths.size()
                        + resetMonths.stream()
                                .filter(month -> !resetIn(day.withDayOfMonth(1).with(month))
                                        .isAfter(day))
                                .count();
        };
    }

    private LocalDate resetIn(LocalDate month) {
        return reset == Reset.MONTHLY
                ? month.withDayOfMonth(resetDay())
                : month.with(TemporalAdjusters.firstInMonth(DayOfWeek.of(resetDay() + 1)));
    }
}
