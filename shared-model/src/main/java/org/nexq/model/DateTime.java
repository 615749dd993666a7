package org.nexq.model;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Optional;

/**
 * NEX's date and time: calendar fields packed into 64 bits, to the second, in UTC. Not every value is a date. Valid
 * ones compare in the order of time.
 *
 * @param bits the value on the wire
 */
public record DateTime(long bits) implements Comparable<DateTime> {
    /** Zero, which stands for "not set". */
    public static final DateTime NEVER = new DateTime(0);
    /** The last second of the year 9999, which stands for "no end". */
    public static final DateTime FOREVER = new DateTime(671076024059L);

    /** Returns the second that holds {@code instant}. */
    public static DateTime of(Instant instant) {
        LocalDateTime time = LocalDateTime.ofEpochSecond(instant.getEpochSecond(), 0, ZoneOffset.UTC);
        return new DateTime((long) time.getYear() << 26
                | (long) time.getMonthValue() << 22
                | (long) time.getDayOfMonth() << 17
                | (long) time.getHour() << 12
                | (long) time.getMinute() << 6
                | time.getSecond());
    }

    /** Returns the instant, or nothing if the fields are no date, as those of {@link #NEVER} are not. */
    public Optional<Instant> toInstant() {
        try {
            int year = Math.toIntExact(bits >>> 26);
            return Optional.of(
                    LocalDateTime.of(year, field(22, 4), field(17, 5), field(12, 5), field(6, 6), field(0, 6))
                            .toInstant(ZoneOffset.UTC));
        } catch (DateTimeException | ArithmeticException noDate) {
            return Optional.empty();
        }
    }

    private int field(int shift, int width) {
        return (int) (bits >>> shift) & ((1 << width) - 1);
    }

    @Override
    public int compareTo(DateTime other) {
        return Long.compareUnsigned(bits, other.bits);
    }

    @Override
    public String toString() {
        return bits == 0 ? "never" : toInstant().map(Instant::toString).orElse("0x" + Long.toHexString(bits));
    }
}
