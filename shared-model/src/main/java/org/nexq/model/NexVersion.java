package org.nexq.model;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A version of the NEX library, which decides the fields that structures and methods have.
 *
 * @param major the first number
 * @param minor the second number: 3.10 comes after 3.9
 * @param patch the third number
 */
public record NexVersion(int major, int minor, int patch) implements Comparable<NexVersion> {
    private static final Pattern FORM = Pattern.compile("(\\d{1,4})(?:\\.(\\d{1,4})(?:\\.(\\d{1,4}))?)?");

    /**
     * Reads {@code 3}, {@code 3.10} or {@code 3.10.2}.
     *
     * @throws IllegalArgumentException for any other form
     */
    public static NexVersion parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException("\"" + text + "\" is not a NEX version such as 3.10.0");
        }
        return new NexVersion(number(parts.group(1)), number(parts.group(2)), number(parts.group(3)));
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    /** Whether this is version {@code major.minor.0} or a later one. */
    public boolean atLeast(int major, int minor) {
        return this.major != major ? this.major > major : this.minor >= minor;
    }

    @Override
    public int compareTo(NexVersion other) {
        if (major != other.major) {
            return Integer.compare(major, other.major);
        }
        return minor != other.minor ? Integer.compare(minor, other.minor) : Integer.compare(patch, other.patch);
    }

    @Override
    public String toString() {
        return major + "." + minor + "." + patch;
    }
}
