package org.nexq.internal.config;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes the file in a SQLite URL relative to the config. The driver would start at the working directory. */
final class SqliteUrl {
    private static final String PREFIX = "jdbc:sqlite:";

    /** A relative path, or a {@code file:} URI with one. A name that starts with a colon is no file. */
    private static final Pattern RELATIVE =
            Pattern.compile(PREFIX + "(?:file:(?<uri>[^/:?#][^?#]*)|(?!file:)(?<plain>[^/:?][^?]*))(?<parameters>.*)");

    private SqliteUrl() {}

    /** Returns any other URL as it is. */
    static Value resolve(Value.Text url, Path configDirectory, Path workingDirectory) {
        Matcher match = RELATIVE.matcher(url.text().strip());
        if (!match.matches() || match.group("parameters").contains("mode=memory")) {
            return url;
        }
        String uri = match.group("uri");
        Path name;
        try {
            name = Path.of(uri == null ? match.group("plain") : PercentEncoding.decode(uri));
        } catch (InvalidPathException e) {
            throw new ConfigException(url.place(), "store.url does not name a file (" + e.getReason() + ")");
        }
        Path file = configDirectory.resolve(name).normalize();
        Path nearby = workingDirectory.resolve(name).normalize();
        if (Files.notExists(file) && Files.exists(nearby)) {
            throw new ConfigException(
                    url.place(),
                    "store.url is relative to the config, so it names a new store, " + file + ", although " + nearby
                            + " exists; move that file there, or write the absolute path of the one you mean");
        }
        // A plain path cannot hold a question mark, which starts the parameters.
        boolean plain = uri == null && !file.toString().contains("?");
        String location = plain ? file.toString() : "file:" + file.toUri().getRawPath();
        return new Value.Text(url.place(), PREFIX + location + match.group("parameters"));
    }
}
