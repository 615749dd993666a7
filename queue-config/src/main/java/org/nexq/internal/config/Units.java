package org.nexq.internal.config;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Durations and sizes as people type them. */
public final class Units {
    private static final Pattern QUANTITY = Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?) *([a-zµ]*)");

    private static final Map<String, Long> NANOS = Map.of(
            "us", 1_000L,
            "µs", 1_000L,
            "ms", 1_000_000L,
            "s", 1_000_000_000L,
            "m", 60_000_000_000L,
            "min", 60_000_000_000L,
            "h", 3_600_000_000_000L,
            "d", 86_400_000_000_000L);

    private static final List<String> SIZES = List.of("B", "KiB", "MiB", "GiB", "TiB");

    private Units() {}

    /** Reads {@code 10s} or {@code 1.5 min}. Only zero may go without a unit. */
    public static Optional<Duration> parseDuration(String text) {
        return parse(text, NANOS::get).map(Duration::ofNanos);
    }

    /** Reads {@code 512} or {@code 64KiB}. As with the JVM's options, K and KB are 1,024 bytes too. */
    public static Optional<Long> parseBytes(String text) {
        return parse(text, unit -> {
            if (unit.isEmpty() || unit.equals("b")) {
                return 1L;
            }
            return unit.matches("[kmgt](i|ib|b)?") ? 1L << (10 * ("kmgt".indexOf(unit.charAt(0)) + 1)) : null;
        });
    }

    public static String format(Duration duration) {
        long nanos = duration.toNanos();
        if (nanos % 1_000_000 != 0) {
            return nanos / 1_000 + "us";
        }
        return duration.toMillisPart() == 0 ? duration.toSeconds() + "s" : duration.toMillis() + "ms";
    }

    /** Writes a size exactly, in the largest unit that divides it. */
    public static String formatBytes(long bytes) {
        int unit = bytes == 0 ? 0 : Math.min(Long.numberOfTrailingZeros(bytes) / 10, SIZES.size() - 1);
        return (bytes >> (10 * unit)) + SIZES.get(unit);
    }

    private static Optional<Long> parse(String text, Function<String, @Nullable Long> units) {
        Matcher match = QUANTITY.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!match.matches()) {
            return Optional.empty();
        }
        BigDecimal number = new BigDecimal(match.group(1));
        Long unit = units.apply(match.group(2));
        if (unit == null) {
            return number.signum() == 0 && match.group(2).isEmpty() ? Optional.of(0L) : Optional.empty();
        }
        BigInteger product = number.multiply(BigDecimal.valueOf(unit)).toBigInteger();
        return product.bitLength() < Long.SIZE ? Optional.of(product.longValue()) : Optional.empty();
    }
}
