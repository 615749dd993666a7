package org.nexq.model;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Properties;

/** Bytes that NintendoClients wrote. A test among the interop tests keeps the file true. */
public final class Vectors {
    /** The one point in time that the vectors hold. */
    public static final DateTime TIME = DateTime.of(Instant.parse("2024-02-29T13:14:15Z"));

    private Vectors() {}

    public static byte[] of(String name, String version) {
        Properties vectors = new Properties();
        try (InputStream in = Vectors.class.getResourceAsStream("nintendoclients.properties")) {
            vectors.load(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return hex(vectors.getProperty(name + "@" + version));
    }

    /** The encoding that consoles use at a version. */
    public static Encoding nex(String version) {
        NexVersion parsed = NexVersion.parse(version);
        return Encoding.of(parsed).withStructureHeaders(parsed.atLeast(3, 5)).withPidSize(parsed.atLeast(4, 0) ? 8 : 4);
    }

    public static byte[] hex(String spaced) {
        return HexFormat.of().parseHex(spaced.replaceAll("\\s", ""));
    }
}
