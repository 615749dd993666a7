package org.nexq.internal.launcher.operate;

import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.Units;

/** Numbers, short enough for a column. */
final class Formats {
    private Formats() {}

    static String count(double value) {
        if (value >= 1e6) {
            return digits(value / 1e6) + "M";
        }
        return value >= 1e4
                ? digits(value / 1e3) + "k"
                : value == Math.rint(value) ? fixed(value, 0) : fixed(value, value < 10 ? 1 : 0);
    }

    static String millis(@Nullable Double ms) {
        if (ms == null) {
            return "-";
        }
        return ms < 1 ? fixed(ms * 1000, 0) + "us" : ms < 1000 ? digits(ms) + "ms" : digits(ms / 1000) + "s";
    }

    static String age(long ms) {
        Duration age = Duration.ofMillis(ms);
        if (age.toDays() > 0) {
            return age.toDays() + "d " + age.toHoursPart() + "h";
        } else if (age.toHours() > 0) {
            return age.toHours() + "h " + age.toMinutesPart() + "m";
        }
        return (age.toMinutes() > 0 ? age.toMinutes() + "m " : "") + age.toSecondsPart() + "s";
    }

    /** Writes a time in the largest unit that divides it, as an operator would type it. */
    static String exactly(Duration time) {
        if (time.equals(Duration.ofDays(time.toDays()))) {
            return time.toDays() + "d";
        } else if (time.equals(Duration.ofHours(time.toHours()))) {
            return time.toHours() + "h";
        }
        return time.equals(Duration.ofMinutes(time.toMinutes())) ? time.toMinutes() + "m" : Units.format(time);
    }

    static String mebibytes(long bytes) {
        return (bytes >> 20) + "MiB";
    }

    static String percent(double percent) {
        return fixed(percent, 0) + "%";
    }

    /** Three significant digits. */
    private static String digits(double value) {
        return fixed(value, value < 10 ? 2 : value < 100 ? 1 : 0);
    }

    private static String fixed(double value, int decimals) {
        return String.format(Locale.ROOT, "%." + decimals + "f", value);
    }
}
