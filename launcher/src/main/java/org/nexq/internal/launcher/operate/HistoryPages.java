package org.nexq.internal.launcher.operate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import org.nexq.internal.config.Units;
import org.nexq.internal.envelope.Operation;
import org.nexq.internal.launcher.supervisor.RunningServer;
import org.nexq.internal.process.Failure;

/** Reads the history a page at a time, and prints it. */
final class HistoryPages {
    private HistoryPages() {}

    /** The last entries of a player, or else of a lobby, or with 0 for both those of operators, oldest first. */
    static List<JsonNode> read(RunningServer server, String game, long pid, long lobby, int last) {
        if (last < 1) {
            throw Failure.usage("--last must be at least 1.");
        }
        boolean namesGames = server.status().hasNamedGames();
        List<JsonNode> entries = new ArrayList<>();
        long beforeId = Long.MAX_VALUE;
        for (boolean more = true; more && entries.size() < last; ) {
            int limit = Math.min(last - entries.size(), Operation.ReadHistory.MAX_PAGE);
            ObjectNode[] page = server.operate(
                    new Operation.ReadHistory(game, pid, lobby, beforeId, limit), null, ObjectNode[].class);
            for (ObjectNode entry : page) {
                beforeId = entry.remove("id").asLong();
                entries.add(namesGames ? entry : entry.without("game"));
            }
            more = page.length == limit;
        }
        Collections.reverse(entries);
        return entries;
    }

    static void print(List<JsonNode> entries, boolean json) {
        if (json) {
            entries.forEach(entry -> JsonText.print(entry, true));
        } else if (entries.isEmpty()) {
            System.out.println("The history has nothing on that.");
        } else {
            entries.forEach(entry -> System.out.println(line(entry)));
        }
    }

    static String line(JsonNode entry) {
        StringJoiner line = new StringJoiner("  ");
        entry.properties().forEach(field -> {
            String value = JsonText.cell(field.getValue());
            if (field.getKey().equals("time")) {
                line.add(value.substring(0, "2000-01-01T00:00:00".length()) + "Z");
            } else if (field.getKey().equals("type")) {
                line.add(value);
            } else if (field.getKey().equals("for")
                    && entry.path("type").asText().equals("banned")) {
                line.add("for: "
                        + Units.parseDuration(value).map(Formats::exactly).orElse(value));
            } else if (!value.isEmpty()
                    && !(field.getValue().isArray() && field.getValue().isEmpty())) {
                line.add(JsonText.label(field.getKey()) + ": " + value);
            }
        });
        return line.toString();
    }
}
