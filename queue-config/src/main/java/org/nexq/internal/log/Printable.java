package org.nexq.internal.log;

import java.util.HexFormat;

/** Makes players' text safe for a log or a terminal. */
public final class Printable {
    private Printable() {}

    /** Writes as escapes the characters that would end a line, drive a terminal or reverse the text around them. */
    public static String of(String text) {
        if (text.codePoints().noneMatch(Printable::isUnsafe)) {
            return text;
        }
        StringBuilder safe = new StringBuilder(text.length() + 16);
        text.codePoints().forEach(c -> {
            switch (c) {
                case '\n' -> safe.append("\\n");
                case '\r' -> safe.append("\\r");
                case '\t' -> safe.append("\\t");
                default -> {
                    if (isUnsafe(c)) {
                        safe.append("\\u").append(HexFormat.of().toHexDigits((char) c));
                    } else {
                        safe.appendCodePoint(c);
                    }
                }
            }
        });
        return safe.toString();
    }

    private static boolean isUnsafe(int c) {
        boolean lineBreakOrDirection = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
        return Character.isISOControl(c) || lineBreakOrDirection || Character.getType(c) == Character.SURROGATE;
    }
}
