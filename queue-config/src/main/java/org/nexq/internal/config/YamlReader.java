package org.nexq.internal.config;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.process.Failure;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;
import org.yaml.snakeyaml.scanner.ScannerException;

/**
 * Turns YAML into {@link Value}s. It uses SnakeYAML's nodes, which still know each scalar's
 * line and how it was typed.
 */
final class YamlReader {
    private static final int MAX_DEPTH = 50;
    private static final String QUOTE = "put quotes around text that starts with or contains punctuation";
    private static final Set<Tag> YAML_TAGS = Set.of(
            Tag.MAP, Tag.SEQ, Tag.STR, Tag.INT, Tag.FLOAT, Tag.BOOL, Tag.NULL, Tag.TIMESTAMP, Tag.MERGE, Tag.YAML);
    private static final Pattern TAB_INDENT = Pattern.compile("^[ -]*\t");
    private static final Pattern TRAILING_BLANKS = Pattern.compile("(?m)[ \t](?<![ \t]{2})[ \t]*+$|^\uFEFF");
    private static final Pattern LINE_START = Pattern.compile("(?m)^[ \u00A0-]*+(?:[\\w.-]++:[ \u00A0]*+)?");
    private static final Pattern VARIABLE = Pattern.compile("(\\$?)\\$\\{([A-Za-z_]\\w*)(?::-([^}\n]*))?}");

    /** Braces are YAML's too, so each variable hides behind private-use characters while the text is parsed. */
    private static final Pattern HIDDEN = Pattern.compile("\uE000\uF8FE(\\d+)\uE000");

    private final IntFunction<String> places;
    private final @Nullable Map<String, String> environment;
    private final List<String> variables = new ArrayList<>();

    /** With no environment, {@code ${NAME}}, {@code null} and {@code ~} are text like any other. */
    private YamlReader(IntFunction<String> places, @Nullable Map<String, String> environment) {
        this.places = places;
        this.environment = environment;
    }

    static Value readFile(Path file, String name, Map<String, String> environment) {
        return ofFile(name, environment).read(textOf(file, name));
    }

    static Value readText(String text, String name) {
        return ofFile(name, null).read(text);
    }

    /** Reads a file as if it had no other top-level key than this one. */
    static Value readKey(Path file, String name, String key, Map<String, String> environment) {
        YamlReader reader = ofFile(name, environment);
        Node root = reader.compose(textOf(file, name), null);
        if (root instanceof MappingNode mapping) {
            mapping.setValue(mapping.getValue().stream()
                    .filter(entry -> entry.getKeyNode() instanceof ScalarNode typed
                            && Spelling.fold(typed.getValue()).equals(key))
                    .toList());
        }
        return reader.convertRoot(root);
    }

    /**
     * Reads a file that holds a list, and hands over each mapping in it as soon as it is parsed, so that a long list is
     * never in memory as a whole. Returns the document without them. Variables are not read.
     */
    static Value readList(Path file, String name, Consumer<Value> mappings) {
        YamlReader reader = ofFile(name, null);
        return reader.convertRoot(reader.compose(
                textOf(file, name), item -> mappings.accept(reader.convert(item, reader.placeOf(item), 1))));
    }

    /** Returns a file's text, with its lines ending in LF. */
    private static String textOf(Path file, String name) {
        try (BufferedReader in = new BufferedReader(new UnicodeReader(Files.newInputStream(file)))) {
            StringBuilder text = new StringBuilder();
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                text.append(line).append('\n');
            }
            return text.toString();
        } catch (CharacterCodingException e) {
            throw new ConfigException(name, "the text is neither UTF-8 nor UTF-16; save the file as UTF-8");
        } catch (IOException e) {
            throw Failure.usage("Cannot read " + name, e);
        }
    }

    private static int lineAt(String text, int offset) {
        return 1 + (int) text.chars().limit(offset).filter(c -> c == '\n').count();
    }

    private static YamlReader ofFile(String name, @Nullable Map<String, String> environment) {
        return new YamlReader(line -> name + " line " + line, environment);
    }

    /** Reads one value. Only a list or a mapping in brackets is YAML; anything else is text as it stands. */
    static Value readValue(String text, String place, Map<String, String> environment) {
        YamlReader reader = new YamlReader(line -> place, environment);
        if (text.matches("(?s)\\[.*]|\\{.*}|\".*\"|'.*'")) {
            return reader.read(text);
        }
        return text.isEmpty() ? new Value.Absent(place) : new Value.Text(place, reader.expand(text, place));
    }

    private Value read(String source) {
        return convertRoot(compose(source, null));
    }

    private Value convertRoot(@Nullable Node root) {
        return root == null ? new Value.Absent(places.apply(1)) : convert(root, placeOf(root), 0);
    }

    private @Nullable Node compose(String source, @Nullable Consumer<Node> listedMappings) {
        String text = hideVariables(tidy(source));
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        options.setMergeOnCompose(true);
        try {
            Parser parser = new ParserImpl(new StreamReader(text), options);
            Composer composer = listedMappings == null
                    ? new Composer(parser, new MergeResolver(), options)
                    : new ListComposer(parser, new MergeResolver(), options, listedMappings);
            return composer.getSingleNode();
        } catch (MarkedYAMLException e) {
            throw syntaxError(text, e);
        } catch (ReaderException e) {
            int line = lineAt(text, text.indexOf(e.getCodePoint()));
            throw new ConfigException(
                    places.apply(line),
                    e.getCodePoint() == 0
                            ? "the text has zero bytes, as UTF-16 and UTF-32 do; save the file as UTF-8"
                            : "the control character U+%04X is not allowed".formatted(e.getCodePoint()));
        } catch (YAMLException e) {
            throw new ConfigException(places.apply(1), "this is not valid YAML (" + e.getMessage() + ")");
        }
    }

    /** Removes what pasting from a web page, or joining files, leaves around the keys. Values stay as they are. */
    private static String tidy(String text) {
        String trimmed = TRAILING_BLANKS.matcher(text).replaceAll("");
        return trimmed.indexOf('\u00A0') < 0
                ? trimmed
                : LINE_START.matcher(trimmed).replaceAll(start -> start.group().replace('\u00A0', ' '));
    }

    /** Quotes neither the line nor the parser's words, since both may hold a part of a password. */
    private ConfigException syntaxError(String text, MarkedYAMLException e) {
        // An open quote or bracket is reported where it began, because the parser notices it only much later.
        Mark start = e.getContextMark();
        boolean unfinished = start != null && (e instanceof ScannerException || isBracket(text, start));
        int line = (unfinished || e.getProblemMark() == null ? start : e.getProblemMark()).getLine();
        String culprit = text.lines().skip(line).findFirst().orElse("");
        int noticed = e.getProblemMark() == null ? line : e.getProblemMark().getLine();
        String advice;
        if (TAB_INDENT
                .matcher(text.lines().skip(noticed).findFirst().orElse(""))
                .find()) {
            line = noticed;
            advice = "YAML does not allow a tab here; indent with spaces";
        } else if (culprit.startsWith("```")) {
            advice = "this is a Markdown code fence, not YAML; remove the lines that start with ```";
        } else if (culprit.startsWith("---")) {
            advice = "a second document starts here; remove the --- line";
        } else {
            advice = "this is not valid YAML; check the indentation, and " + QUOTE;
        }
        return new ConfigException(places.apply(line + 1), advice);
    }

    private static boolean isBracket(String text, Mark mark) {
        return text.codePoints().skip(mark.getIndex()).limit(1).anyMatch(c -> c == '[' || c == '{');
    }

    private Value convert(Node node, String place, int depth) {
        if (depth > MAX_DEPTH || node.isTwoStepsConstruction()) {
            throw new ConfigException(place, "this value contains itself, or is nested too deeply");
        } else if (environment == null && node instanceof ScalarNode && node.getAnchor() != null) {
            throw new ConfigException(place, "YAML reads & as the start of an anchor; " + QUOTE);
        } else if (!YAML_TAGS.contains(node.getTag())) {
            throw new ConfigException(place, "YAML reads ! as the start of a tag; " + QUOTE);
        } else if (node instanceof SequenceNode sequence) {
            return new Value.Sequence(
                    place,
                    sequence.getValue().stream()
                            .map(item -> convert(item, placeOf(item), depth + 1))
                            .toList());
        } else if (node instanceof MappingNode mapping) {
            return convertMapping(mapping, place, depth);
        }
        ScalarNode scalar = (ScalarNode) node;
        String text = scalar.getValue();
        if (scalar.isPlain() && (text.isEmpty() || (environment != null && text.matches("~|null|Null|NULL")))) {
            return new Value.Absent(place);
        }
        return new Value.Text(place, expand(revealVariables(text), place));
    }

    private Value convertMapping(MappingNode mapping, String place, int depth) {
        Map<String, Value> entries = new LinkedHashMap<>();
        for (NodeTuple entry : mapping.getValue()) {
            String keyPlace = placeOf(entry.getKeyNode());
            if (!(entry.getKeyNode() instanceof ScalarNode scalar)) {
                throw new ConfigException(keyPlace, "a key must be plain text; " + QUOTE);
            }
            String key = revealVariables(scalar.getValue());
            Value first = entries.put(key, convert(entry.getValueNode(), keyPlace, depth + 1));
            if (first != null) {
                throw repeated(key, keyPlace, first);
            }
        }
        return new Value.Mapping(place, entries);
    }

    static ConfigException repeated(String key, String place, Value first) {
        return new ConfigException(place, "the key " + key + " is repeated; it was first set at " + first.place());
    }

    private String placeOf(Node node) {
        return places.apply(node.getStartMark().getLine() + 1);
    }

    private String hideVariables(String text) {
        return environment == null
                ? text
                : VARIABLE.matcher(text).replaceAll(variable -> {
                    variables.add(variable.group());
                    return "\uE000\uF8FE" + (variables.size() - 1) + "\uE000";
                });
    }

    private String revealVariables(String text) {
        return variables.isEmpty()
                ? text
                : HIDDEN.matcher(text)
                        .replaceAll(mark -> Matcher.quoteReplacement(variables.get(Integer.parseInt(mark.group(1)))));
    }

    /** A variable's value is never parsed as YAML, so it may hold anything. */
    private String expand(String text, String place) {
        Map<String, String> values = environment;
        if (values == null) {
            return text;
        }
        return VARIABLE.matcher(text).replaceAll(variable -> {
            String value = variable.group(1).isEmpty()
                    ? values.getOrDefault(variable.group(2), variable.group(3))
                    : variable.group().substring(1);
            if (value == null) {
                throw new ConfigException(place, "the environment variable " + variable.group(2) + " is not set");
            }
            return Matcher.quoteReplacement(value);
        });
    }

    /** Scalars stay text, so the merge key is the only one whose type the parser has to work out. */
    private static final class MergeResolver extends Resolver {
        @Override
        protected void addImplicitResolvers() {
            addImplicitResolver(Tag.MERGE, MERGE, "<");
        }
    }
}
