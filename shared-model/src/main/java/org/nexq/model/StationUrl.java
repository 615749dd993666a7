package org.nexq.model;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Where and how a station is reached, as in {@code prudp:/address=192.0.2.1;port=5000;sid=15}. Immutable. Every
 * parameter is kept, known or not, in its order, as is the game's own section after a {@code #}.
 */
public final class StationUrl {
    /** The URL that is not set. Its text is empty. */
    public static final StationUrl EMPTY = new StationUrl("", Map.of(), "");

    private static final int MAX_LENGTH = 1024;

    private final String scheme;
    private final Map<String, String> parameters;
    private final String custom;

    private StationUrl(String scheme, Map<String, String> parameters, String custom) {
        this.scheme = scheme;
        this.parameters = Collections.unmodifiableMap(parameters);
        this.custom = custom;
    }

    /** Returns a URL with a scheme ({@code prudp}, {@code prudps} or {@code udp}), an address and a port. */
    public static StationUrl of(String scheme, String address, int port) {
        return new StationUrl(plain(scheme, ":;#="), Map.of(), "")
                .with("address", address)
                .with("port", port);
    }

    /**
     * Reads a URL as leniently as games write them. A parameter without a value gets the empty one. A NUL ends
     * the URL: if it were kept, it could hide the parameters that a server adds from a client written in C.
     *
     * @throws IllegalArgumentException if the text is longer than 1,024 characters, as given or as it would be written
     */
    public static StationUrl parse(String text) {
        requireShort(text);
        int nul = text.indexOf(0);
        StationUrl url = split(nul < 0 ? text : text.substring(0, nul));
        requireShort(url.toString());
        return url;
    }

    private static void requireShort(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException(
                    "a station URL has at most " + MAX_LENGTH + " characters, not " + text.length());
        }
    }

    private static StationUrl split(String text) {
        int hash = text.indexOf('#');
        String standard = hash < 0 ? text : text.substring(0, hash);
        int schemeEnd = standard.indexOf(":/");
        boolean hasScheme = schemeEnd > 0 && standard.chars().limit(schemeEnd).allMatch(Character::isLetterOrDigit);
        Map<String, String> parameters = new LinkedHashMap<>();
        for (String field : standard.substring(hasScheme ? schemeEnd + 2 : 0).split(";", -1)) {
            int equals = field.indexOf('=');
            if (equals >= 0) {
                parameters.put(field.substring(0, equals), field.substring(equals + 1));
            } else if (!field.isEmpty()) {
                parameters.put(field, "");
            }
        }
        return new StationUrl(
                hasScheme ? standard.substring(0, schemeEnd) : "",
                parameters,
                hash < 0 ? "" : text.substring(hash + 1));
    }

    /** The scheme, or the empty string. */
    public String scheme() {
        return scheme;
    }

    /** The parameters before any {@code #}, in their order. Names are case-sensitive. */
    public Map<String, String> parameters() {
        return parameters;
    }

    /** The text after the {@code #}, or the empty string. */
    public String custom() {
        return custom;
    }

    /** Returns a parameter, if the URL has it. */
    public Optional<String> get(String name) {
        return Optional.ofNullable(parameters.get(name));
    }

    /** Returns a parameter as an unsigned 64-bit number, if the URL has it and it is one. */
    public OptionalLong number(String name) {
        String value = parameters.get(name);
        try {
            return value == null ? OptionalLong.empty() : OptionalLong.of(Long.parseUnsignedLong(value));
        } catch (NumberFormatException notANumber) {
            return OptionalLong.empty();
        }
    }

    /** The {@code address} parameter, or the empty string. */
    public String address() {
        return parameters.getOrDefault("address", "");
    }

    /** The {@code port} parameter, or 0 if that is no port. */
    public int port() {
        long port = number("port").orElse(0);
        return port >>> 16 == 0 ? (int) port : 0;
    }

    /** Whether the {@code type} parameter marks this as the address that the internet sees. */
    public boolean isPublic() {
        return (number("type").orElse(0) & 2) != 0;
    }

    /**
     * Returns a copy with a parameter set.
     *
     * @throws IllegalArgumentException if the name or value holds a character that would end it
     */
    public StationUrl with(String name, String value) {
        Map<String, String> changed = new LinkedHashMap<>(parameters);
        changed.put(plain(name, ";#="), plain(value, ";#"));
        return new StationUrl(scheme, changed, custom);
    }

    /** Returns a copy with a parameter set to an unsigned number. */
    public StationUrl with(String name, long value) {
        return with(name, Long.toUnsignedString(value));
    }

    /** Returns a copy without a parameter. */
    public StationUrl without(String name) {
        Map<String, String> changed = new LinkedHashMap<>(parameters);
        changed.remove(name);
        return new StationUrl(scheme, changed, custom);
    }

    private static String plain(String text, String separators) {
        if (text.chars().anyMatch(c -> c == 0 || separators.indexOf(c) >= 0)) {
            throw new IllegalArgumentException(
                    Describe.text(text) + " holds a NUL or one of the separators " + separators);
        }
        return text;
    }

    /** URLs are equal if they differ at most in the order of their parameters. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StationUrl url
                && scheme.equals(url.scheme)
                && parameters.equals(url.parameters)
                && custom.equals(url.custom);
    }

    @Override
    public int hashCode() {
        return Objects.hash(scheme, parameters, custom);
    }

    /** Returns the text on the wire, with every parameter as {@code name=value}. */
    @Override
    public String toString() {
        StringJoiner text =
                new StringJoiner(";", scheme.isEmpty() ? "" : scheme + ":/", custom.isEmpty() ? "" : "#" + custom);
        parameters.forEach((name, value) -> text.add(name + "=" + value));
        return text.toString();
    }
}
