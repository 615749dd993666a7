package org.nexq.model;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * All that a client and a server must agree on for one game. Immutable.
 *
 * <pre>{@code
 * Game splatoon = Game.builder(Preset.WIIU).accessKey("6f599f81").nexVersion("3.8.15").build();
 * }</pre>
 */
public final class Game {
    /** How a password becomes a Kerberos key. */
    public enum KeyDerivation {
        /** 65,000 rounds of MD5 and some more by pid, as on the 3DS and Wii U. */
        ITERATED,
        /** MD5 of the password's MD5 and the pid, as on the Switch. */
        SALTED
    }

    /** How an RMC message names its method. */
    public enum RmcFormat {
        /** By numbers, as all NEX games do. Protocol ids from 127 up take the extended form. */
        PACKED,
        /** By names, as some Quazal games do. Structures then have no headers. */
        VERBOSE
    }

    private static final int FIRST_MINOR_VERSION_WITH_HEADERS = 3;

    private final Builder settings;

    private Game(Builder settings) {
        this.settings = new Builder(settings);
    }

    /** Returns a preset's game as it is. */
    public static Game of(Preset preset) {
        return builder(preset).build();
    }

    /** Returns a builder that starts from a preset. */
    public static Builder builder(Preset preset) {
        Builder game = new Builder(preset);
        return switch (preset) {
            case WIIU -> game;
            case N3DS -> game.nexVersion("2.4.3");
            case FRIENDS -> game.nexVersion("1.1.0").accessKey("ridfebb9").sessionKeySize(16);
            case SWITCH ->
                game.nexVersion("4.6.0")
                        .pidSize(8)
                        .structureHeaders(Toggle.ON)
                        .keyDerivation(KeyDerivation.SALTED)
                        .serverPid(257049437023956657L);
            case QUAZAL -> game.nexVersion("1.0.0").sessionKeySize(16);
        };
    }

    /** Returns a builder that starts from these settings. */
    public Builder toBuilder() {
        return new Builder(settings);
    }

    /** The preset that these settings started from. */
    public Preset preset() {
        return settings.preset;
    }

    /** The game's key for packet signatures and checksums. Every copy of the game holds it: it is no secret. */
    public String accessKey() {
        return settings.accessKey;
    }

    /** The form of PRUDP. */
    public Dialect dialect() {
        return settings.dialect;
    }

    /** The form of RMC. */
    public RmcFormat rmcFormat() {
        return settings.rmcFormat;
    }

    /** The game's NEX version. */
    public NexVersion nexVersion() {
        return settings.encoding.version();
    }

    /** The NEX version whose layouts a protocol uses: the game's, unless that protocol was given its own. */
    public NexVersion nexVersion(int protocolId) {
        return settings.protocolVersions.getOrDefault(protocolId, nexVersion());
    }

    /** Whether structures have headers. {@code AUTO} leaves it to {@link #hasStructureHeaders}. */
    public Toggle structureHeaders() {
        return settings.structureHeaders;
    }

    /** Whether structures have headers for a PRUDP peer. Unless forced, they do from its minor version 3. */
    public boolean hasStructureHeaders(int minorVersion) {
        return headersOr(minorVersion >= FIRST_MINOR_VERSION_WITH_HEADERS);
    }

    /** Whether structures have headers over HPP, which negotiates nothing. Unless forced, they do from NEX 3.5. */
    public boolean hasStructureHeadersOnHpp() {
        return settings.hppStructureHeaders == Toggle.AUTO
                ? headersOr(nexVersion().atLeast(3, 5))
                : settings.hppStructureHeaders == Toggle.ON;
    }

    /** Whether structures have headers over HPP, where that differs from PRUDP. */
    public Toggle hppStructureHeaders() {
        return settings.hppStructureHeaders;
    }

    private boolean headersOr(boolean automatic) {
        if (settings.rmcFormat == RmcFormat.VERBOSE) {
            return false;
        }
        return switch (settings.structureHeaders) {
            case ON -> true;
            case OFF -> false;
            case AUTO -> automatic;
        };
    }

    /** The game's version, widths and limits, without structure headers. */
    public Encoding encoding() {
        return settings.encoding;
    }

    /** Returns the encoding of one protocol's messages, to or from a peer that has structure headers or not. */
    public Encoding encoding(int protocolId, boolean structureHeaders) {
        return settings.encoding.withVersion(nexVersion(protocolId)).withStructureHeaders(structureHeaders);
    }

    /** The bytes of a session key: 16 or 32. */
    public int sessionKeySize() {
        return settings.sessionKeySize;
    }

    /** How passwords become keys. */
    public KeyDerivation keyDerivation() {
        return settings.keyDerivation;
    }

    /** The format, 0 or 1, of the part of a ticket that only servers read. */
    public int ticketVersion() {
        return settings.ticketVersion;
    }

    /** The pid of the secure server's account, which tickets are issued for. */
    public long serverPid() {
        return settings.serverPid;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Game that && values().equals(that.values());
    }

    @Override
    public int hashCode() {
        return values().hashCode();
    }

    private List<Object> values() {
        return List.of(
                settings.preset,
                settings.protocolVersions,
                settings.accessKey,
                settings.dialect,
                settings.rmcFormat,
                settings.encoding,
                settings.hppStructureHeaders,
                settings.structureHeaders,
                settings.sessionKeySize,
                settings.keyDerivation,
                settings.ticketVersion,
                settings.serverPid);
    }

    /** Builds a game. A setter throws {@link IllegalArgumentException} for a value out of range. */
    public static final class Builder {
        private final Preset preset;
        private final Map<Integer, NexVersion> protocolVersions = new HashMap<>();
        private String accessKey = "12345678";
        private Dialect dialect;
        private RmcFormat rmcFormat = RmcFormat.PACKED;
        private Encoding encoding = Encoding.of(new NexVersion(3, 5, 0));
        private Toggle structureHeaders = Toggle.AUTO;
        private Toggle hppStructureHeaders = Toggle.AUTO;
        private int sessionKeySize = 32;
        private KeyDerivation keyDerivation = KeyDerivation.ITERATED;
        private int ticketVersion = 1;
        private long serverPid = 2;

        private Builder(Preset preset) {
            this.preset = preset;
            dialect = Dialect.of(preset);
        }

        private Builder(Builder other) {
            preset = other.preset;
            protocolVersions.putAll(other.protocolVersions);
            accessKey = other.accessKey;
            dialect = other.dialect;
            rmcFormat = other.rmcFormat;
            encoding = other.encoding;
            structureHeaders = other.structureHeaders;
            hppStructureHeaders = other.hppStructureHeaders;
            sessionKeySize = other.sessionKeySize;
            keyDerivation = other.keyDerivation;
            ticketVersion = other.ticketVersion;
            serverPid = other.serverPid;
        }

        /** Sets {@link Game#accessKey()}: up to 128 ASCII characters. */
        public Builder accessKey(String key) {
            if (key.length() > 128 || !StandardCharsets.US_ASCII.newEncoder().canEncode(key)) {
                throw new IllegalArgumentException("the access key must be at most 128 ASCII characters");
            }
            accessKey = key;
            return this;
        }

        /** Changes {@link Game#dialect()}, as in {@code dialect(d -> d.compression(ZLIB))}. */
        public Builder dialect(UnaryOperator<Dialect.Builder> change) {
            dialect = change.apply(dialect.toBuilder()).build();
            return this;
        }

        /** Sets {@link Game#rmcFormat()}. */
        public Builder rmcFormat(RmcFormat format) {
            rmcFormat = format;
            return this;
        }

        /** Sets {@link Game#nexVersion()} from text such as {@code 3.10.0}. */
        public Builder nexVersion(String version) {
            encoding = encoding.withVersion(NexVersion.parse(version));
            return this;
        }

        /** Sets {@link Game#nexVersion(int)} for one protocol. */
        public Builder nexVersion(int protocolId, String version) {
            protocolVersions.put(Require.between("a protocol id", protocolId, 0, 0xFFFF), NexVersion.parse(version));
            return this;
        }

        /** Sets {@link Encoding#pidSize()}. */
        public Builder pidSize(int bytes) {
            encoding = encoding.withPidSize(bytes);
            return this;
        }

        /** Sets {@link Encoding#stringLengthSize()}. */
        public Builder stringLengthSize(int bytes) {
            encoding = encoding.withStringLengthSize(bytes);
            return this;
        }

        /** Sets {@link Encoding#maxListLength()}. */
        public Builder maxListLength(int entries) {
            encoding = encoding.withMaxListLength(entries);
            return this;
        }

        /** Sets {@link Encoding#maxDepth()}. */
        public Builder maxDepth(int levels) {
            encoding = encoding.withMaxDepth(levels);
            return this;
        }

        /** Sets {@link Game#structureHeaders()}. */
        public Builder structureHeaders(Toggle headers) {
            structureHeaders = headers;
            return this;
        }

        /** Sets {@link Game#hppStructureHeaders()}. */
        public Builder hppStructureHeaders(Toggle headers) {
            hppStructureHeaders = headers;
            return this;
        }

        /** Sets {@link Game#sessionKeySize()}. */
        public Builder sessionKeySize(int bytes) {
            sessionKeySize = Require.either("the size of a session key", bytes, 16, 32);
            return this;
        }

        /** Sets {@link Game#keyDerivation()}. */
        public Builder keyDerivation(KeyDerivation derivation) {
            keyDerivation = derivation;
            return this;
        }

        /** Sets {@link Game#ticketVersion()}. */
        public Builder ticketVersion(int version) {
            ticketVersion = Require.either("the ticket version", version, 0, 1);
            return this;
        }

        /** Sets {@link Game#serverPid()}. */
        public Builder serverPid(long pid) {
            serverPid = pid;
            return this;
        }

        /**
         * Returns the game.
         *
         * @throws IllegalArgumentException if the server's pid is wider than pids are
         */
        public Game build() {
            if (encoding.pidSize() == 4 && serverPid >>> 32 != 0) {
                throw new IllegalArgumentException(
                        "the server's pid " + Long.toUnsignedString(serverPid) + " does not fit a pid of 4 bytes");
            }
            return new Game(this);
        }
    }
}
