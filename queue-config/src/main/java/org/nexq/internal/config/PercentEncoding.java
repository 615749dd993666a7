package org.nexq.internal.config;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;

/** The escapes in a URL that an operator has typed. */
public final class PercentEncoding {
    private PercentEncoding() {}

    /** Unlike {@link URLDecoder}, it keeps a plus sign, and a percent sign that starts no escape. So does SQLite. */
    public static String decode(String text) {
        return URLDecoder.decode(
                text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), StandardCharsets.UTF_8);
    }
}
