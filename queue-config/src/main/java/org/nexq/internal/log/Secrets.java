package org.nexq.internal.log;

import java.util.regex.Pattern;

/**
 * Masks secrets in the forms in which they reach a log by accident: in a URL, in JSON, and in the text of a record
 * or an exception. NexQ's own code does not log them in the first place.
 */
public final class Secrets {
    private static final String NAME =
            "(?i:password|passwd|token|ticket|secret|codeword|(?:session|source|pretendo|secret)_?key)";

    private static final Pattern USER_INFO = Pattern.compile("(://)[^/@\\s]{1,512}(?=@)");
    private static final Pattern QUERY = Pattern.compile("([?&]\\w{0,16}" + NAME + "=)[^&\\s]+");

    private static final Pattern JSON = Pattern.compile("(" + NAME + "\"\\s*:\\s*\")(?:[^\"\\\\]++|\\\\.)*+");
    /** A record's component runs to the next component or the closing bracket. */
    private static final Pattern FIELD =
            Pattern.compile("(" + NAME + "=)(?!\\*{3})(?s:.{0,2048}?(?=, \\w+=)|.{0,2048}(?=])|\\S+)");

    private Secrets() {}

    public static String mask(String text) {
        String masked = text.contains("://") ? USER_INFO.matcher(text).replaceAll("$1***") : text;
        if (masked.indexOf('"') >= 0) {
            masked = JSON.matcher(masked).replaceAll("$1***");
        }
        if (masked.indexOf('=') < 0) {
            return masked;
        }
        return FIELD.matcher(QUERY.matcher(masked).replaceAll("$1***")).replaceAll("$1***");
    }
}
