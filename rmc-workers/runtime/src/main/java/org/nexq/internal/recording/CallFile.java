package org.nexq.internal.recording;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.nexq.internal.envelope.Entrance;

/** JSON lines: a header with the format's version, then one call a line. Readers ignore keys that they do not know. */
public final class CallFile implements Closeable {
    public static final int VERSION = 1;

    private static final String FORMAT = "nexq-calls";
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Writer out;

    private CallFile(Writer out) {
        this.out = out;
    }

    /** Starts a file that does not exist yet. Only its owner can read it, since it holds what a player sent. */
    public static CallFile create(Path file) throws IOException {
        Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        CallFile calls = new CallFile(Files.newBufferedWriter(file));
        calls.writeLine(JSON.createObjectNode().put("format", FORMAT).put("version", VERSION));
        return calls;
    }

    /** Adds a call. The file is complete after each one, since following ends with Ctrl-C. */
    public void add(SavedCall call) throws IOException {
        writeLine(JSON.createObjectNode()
                .put("time", call.time().toString())
                .put("name", call.name())
                .put("error", call.error())
                .put("pid", Long.toUnsignedString(call.pid()))
                .put("connection", Long.toString(call.connection()))
                .put("endpoint", call.entrance().name().toLowerCase(Locale.ROOT))
                .put("minor_version", call.minorVersion())
                .put("protocol", call.protocol())
                .put("method", call.method())
                .put("encoding", call.encoding())
                .put("parameters", HexFormat.of().formatHex(call.parameters())));
    }

    @Override
    public void close() throws IOException {
        out.close();
    }

    /**
     * Reads the text of a file.
     *
     * @throws IllegalArgumentException with the file and line, if it is no such file or that of a later version
     */
    public static List<SavedCall> parse(String text, Path origin) {
        List<SavedCall> calls = new ArrayList<>();
        List<String> lines = text.replaceFirst("^\\uFEFF", "").lines().toList();
        boolean headed = false;
        for (int i = 0; i < lines.size(); i++) {
            try {
                if (lines.get(i).isBlank()) {
                    continue;
                }
                JsonNode line = JSON.readTree(lines.get(i));
                if (headed) {
                    calls.add(call(line));
                } else {
                    requireHeader(line);
                    headed = true;
                }
            } catch (JsonProcessingException e) {
                throw new IllegalArgumentException(origin + ":" + (i + 1) + ": this line is not JSON", e);
            } catch (IllegalArgumentException | DateTimeException e) {
                throw new IllegalArgumentException(origin + ":" + (i + 1) + ": " + e.getMessage(), e);
            }
        }
        if (!headed) {
            throw new IllegalArgumentException(origin + " is empty");
        }
        return calls;
    }

    private static void requireHeader(JsonNode line) {
        if (!FORMAT.equals(line.path("format").asText())) {
            throw new IllegalArgumentException("this is not a file that nexq trace --save wrote");
        }
        if (number(line, "version") != VERSION) {
            throw new IllegalArgumentException(
                    "the file has version " + line.get("version") + ", and this NexQ reads version " + VERSION);
        }
    }

    private static SavedCall call(JsonNode line) {
        return new SavedCall(
                Instant.parse(text(line, "time")),
                Long.parseUnsignedLong(text(line, "pid")),
                Long.parseLong(text(line, "connection")),
                Entrance.valueOf(text(line, "endpoint").toUpperCase(Locale.ROOT)),
                number(line, "minor_version"),
                number(line, "protocol"),
                number(line, "method"),
                text(line, "name"),
                text(line, "encoding"),
                HexFormat.of().parseHex(text(line, "parameters")),
                line.path("error").textValue());
    }

    private static String text(JsonNode line, String key) {
        if (!line.hasNonNull(key)) {
            throw new IllegalArgumentException("the key " + key + " is missing");
        }
        return line.get(key).asText();
    }

    private static int number(JsonNode line, String key) {
        if (!line.path(key).isInt()) {
            throw new IllegalArgumentException("the key " + key + " needs a number");
        }
        return line.get(key).intValue();
    }

    private void writeLine(ObjectNode line) throws IOException {
        out.write(JSON.writeValueAsString(line) + "\n");
        out.flush();
    }
}
