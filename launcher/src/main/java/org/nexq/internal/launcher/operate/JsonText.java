package org.nexq.internal.launcher.operate;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.nexq.internal.log.Printable;

/** Shows a command's JSON to people: a list of objects as a table, and an object as a line for each name. */
final class JsonText {
    private JsonText() {}

    static void print(JsonNode value, boolean asJson) {
        if (asJson) {
            // What Printable escapes can only be inside a string, where its escapes are JSON's too.
            System.out.println(Printable.of(value.toString()));
        } else {
            lines(value, Integer.MAX_VALUE).forEach(System.out::println);
        }
    }

    /** A table shows {@code maxRows} at most. */
    static List<String> lines(JsonNode value, int maxRows) {
        if (isTable(value)) {
            return table(value, maxRows);
        } else if (!value.isObject()) {
            return value.isNull() ? List.of() : List.of(cell(value));
        }
        List<String> lines = new ArrayList<>();
        value.properties().forEach(field -> {
            String name = label(field.getKey()) + ":";
            if (isTable(field.getValue()) || field.getValue().isObject()) {
                lines.add(name);
                lines(field.getValue(), maxRows).forEach(line -> lines.add("  " + line));
            } else {
                lines.add(name + " " + cell(field.getValue()));
            }
        });
        return lines;
    }

    /** A key in words. A Java name cannot start with a digit, so records spell the 3DS out. */
    static String label(String key) {
        return Printable.of(key.replace('_', ' ').replaceAll("\\bthree ds\\b", "3ds"));
    }

    static String cell(JsonNode value) {
        if (value.isArray()) {
            return value.isEmpty()
                    ? "none"
                    : value.valueStream().map(JsonText::cell).collect(Collectors.joining(", "));
        }
        return value.isNull() || value.isMissingNode()
                ? "-"
                : Printable.of(value.isObject() ? value.toString() : value.asText());
    }

    private static boolean isTable(JsonNode value) {
        return value.isArray() && !value.isEmpty() && value.valueStream().allMatch(JsonNode::isObject);
    }

    private static List<String> table(JsonNode rows, int maxRows) {
        List<String> names = rows.valueStream()
                .flatMap(row ->
                        row.propertyStream().filter(field -> !field.getValue().isNull()))
                .map(Map.Entry::getKey)
                .distinct()
                .toList();
        Table table = new Table(names.stream()
                .map(name -> (rows.get(0).path(name).isNumber() ? "" : "<")
                        + label(name).toUpperCase(Locale.ROOT))
                .toArray(String[]::new));
        rows.valueStream()
                .limit(maxRows)
                .forEach(row -> table.add(
                        ScreenLine.Tone.PLAIN,
                        names.stream().map(name -> cell(row.path(name))).toArray()));
        List<String> lines =
                new ArrayList<>(table.lines().stream().map(ScreenLine::text).toList());
        if (rows.size() > maxRows) {
            lines.add("... and " + (rows.size() - maxRows) + " more");
        }
        return lines;
    }
}
