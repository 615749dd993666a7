package org.nexq.model;

import java.util.Collection;
import java.util.HexFormat;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Turns what peers send into text that cannot harm a terminal or a log. */
final class Describe {
    static final String MASK = "<secret>";

    private static final int MAX_CHARACTERS = 256;
    private static final int MAX_BYTES = 32;
    private static final int MAX_ENTRIES = 32;

    private Describe() {}

    static String text(String text) {
        return '"' + line(text).replace("\"", "\\\"") + '"';
    }

    static String line(String text) {
        StringBuilder line = new StringBuilder();
        text.codePoints().limit(MAX_CHARACTERS).forEach(c -> {
            switch (Character.getType(c)) {
                case Character.CONTROL,
                        Character.FORMAT,
                        Character.SURROGATE,
                        Character.LINE_SEPARATOR,
                        Character.PARAGRAPH_SEPARATOR -> line.append(String.format("\\u%04x", c));
                default -> line.append(c == '\\' ? "\\\\" : Character.toString(c));
            }
        });
        return text.codePointCount(0, text.length()) > MAX_CHARACTERS ? line + "..." : line.toString();
    }

    static String bytes(byte[] bytes) {
        String hex = "0x" + HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, MAX_BYTES));
        return bytes.length > MAX_BYTES ? hex + "... (" + bytes.length + " bytes)" : hex;
    }

    static <T> String entries(Collection<T> entries, Function<T, String> describe) {
        String shown = entries.stream().limit(MAX_ENTRIES).map(describe).collect(Collectors.joining(", "));
        return entries.size() > MAX_ENTRIES ? shown + ", ... (" + entries.size() + " entries)" : shown;
    }
}
