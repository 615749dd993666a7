package org.nexq.internal.recording;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** JSON lines: a header with the format's version, then one call a line. Readers ignore keys that they do not know. */
public final class CallFile implements Closeable {
    private record Header(String format, int version) {}

    private static final Header HEADER = new Header("nexq-calls", 1);
    private static final ObjectMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .defaultSetterInfo(JsonSetter.Value.forValueNulls(Nulls.FAIL))
            .build();

    private final Writer out;

    private CallFile(Writer out) {
        this.out = out;
    }

    /** Starts a file that does not exist yet. Only its owner can read it, since it holds what a player sent. */
    public static CallFile create(Path file) throws IOException {
        Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        CallFile calls = new CallFile(Files.newBufferedWriter(file));
        calls.writeLine(HEADER);
        return calls;
    }

    /** Adds a call. The file is complete after each one, since following ends with Ctrl-C. */
    public void add(SavedCall call) throws IOException {
        writeLine(call);
    }

    @Override
    public void close() throws IOException {
        out.close();
    }

    /**
     * Reads a file.
     *
     * @throws IllegalArgumentException with the file and line, if it is damaged or from a later version
     */
    public static List<SavedCall> read(Path file) throws IOException {
        try (JsonParser in = JSON.createParser(Files.newInputStream(file))) {
            JsonNode header = JSON.readTree(in);
            if (header == null || !HEADER.format().equals(header.path("format").asText())) {
                throw new IllegalArgumentException(file + ":1: this is not a file that nexq trace --save wrote");
            }
            if (header.path("version").asInt() != HEADER.version()) {
                throw new IllegalArgumentException(file + ":1: the file has version " + header.get("version")
                        + ", and this NexQ reads version " + HEADER.version());
            }
            return JSON.readerFor(SavedCall.class).<SavedCall>readValues(in).readAll();
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(file + ":" + e.getLocation().getLineNr() + ": " + problem(e), e);
        }
    }

    private static String problem(JsonProcessingException e) {
        if (e instanceof MismatchedInputException mismatch
                && !mismatch.getPath().isEmpty()) {
            return "the key " + mismatch.getPath().get(0).getFieldName() + " is missing or has a wrong value";
        }
        return e instanceof ValueInstantiationException
                ? "a pid or id is no number, or the parameters are not hex"
                : "this line is not JSON";
    }

    private void writeLine(Record line) throws IOException {
        out.write(JSON.writeValueAsString(line) + "\n");
        out.flush();
    }
}
