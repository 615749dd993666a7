package org.nexq.internal.launcher.operate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.nexq.internal.log.Printable;

/** Columns as wide as their cells. A heading that starts with {@code <} aligns its column left. */
final class Table {
    /** The heading of a column that is left out if no row names a game. */
    static final String GAME = "<GAME";

    private final List<String> headings;
    private final List<ScreenLine.Tone> tones = new ArrayList<>();
    private final List<List<String>> cells = new ArrayList<>();

    Table(String... headings) {
        this.headings = List.of(headings);
        add(
                ScreenLine.Tone.HEADING,
                this.headings.stream().map(heading -> heading.replace("<", "")).toArray());
    }

    void add(ScreenLine.Tone tone, Object... row) {
        tones.add(tone);
        cells.add(Stream.of(row).map(cell -> Printable.of(cell.toString())).toList());
    }

    void print() {
        lines().forEach(line -> System.out.println(line.text()));
    }

    List<ScreenLine> lines() {
        int[] widths = new int[headings.size()];
        Arrays.setAll(
                widths,
                column -> cells.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0));
        int gameColumn = headings.indexOf(GAME);
        boolean namesGames = gameColumn >= 0
                && cells.stream().skip(1).anyMatch(row -> !row.get(gameColumn).isEmpty());
        List<ScreenLine> lines = new ArrayList<>();
        for (int row = 0; row < cells.size(); row++) {
            StringJoiner text = new StringJoiner("  ");
            for (int column = 0; column < widths.length; column++) {
                if (headings.get(column).equals(GAME) && !namesGames) {
                    continue;
                }
                String cell = cells.get(row).get(column);
                String padding = " ".repeat(widths[column] - cell.length());
                text.add(headings.get(column).startsWith("<") ? cell + padding : padding + cell);
            }
            lines.add(new ScreenLine(tones.get(row), text.toString().stripTrailing()));
        }
        return lines;
    }
}
