package org.nexq.model;

import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The form of PRUDP that a game speaks. Immutable; each preset has one, which a {@link Game.Builder} can vary. */
public final class Dialect {
    /** The packet format. */
    public enum Version {
        /** Version 0, over UDP. */
        V0,
        /** Version 1, over UDP. */
        V1,
        /** A server takes both on one port, and a client speaks version 1, or version 0 under {@link Preset#N3DS}. */
        V0_AND_V1,
        /** PRUDP Lite, over WebSocket. */
        LITE
    }

    /** How version 0 signs DATA and DISCONNECT packets. */
    public enum V0Signature {
        /** Both carry an HMAC of the session key, sequence id, fragment id and payload. */
        GAMES,
        /** DATA carries an HMAC of its payload, and DISCONNECT the peer's connection signature. */
        FRIENDS,
        /** Both carry the peer's connection signature, as in Quazal and NEX 1 games. */
        CONNECTION
    }

    /** How payloads are encrypted. */
    public enum Encryption {
        /** Not at all. */
        NONE,
        /** One RC4 stream for each direction and substream, over DATA. */
        STREAM,
        /** Quazal's way: a fresh RC4 state with the fixed key for each packet, CONNECT included. */
        PER_PACKET
    }

    /** How payloads are compressed. */
    public enum Compression {
        /** Not at all. */
        NONE,
        /** With zlib. */
        ZLIB,
        /** With LZO1X. */
        LZO
    }

    private final Builder settings;

    private Dialect(Builder settings) {
        this.settings = new Builder(settings);
    }

    /** Returns a preset's dialect. */
    static Dialect of(Preset preset) {
        Builder dialect = new Builder();
        return switch (preset) {
            case WIIU, N3DS -> dialect.build();
            case FRIENDS ->
                dialect.version(Version.V0).v0Signature(V0Signature.FRIENDS).build();
            case SWITCH ->
                dialect.version(Version.LITE).encryption(Encryption.NONE).build();
            case QUAZAL ->
                dialect.version(Version.V0)
                        .v0Signature(V0Signature.CONNECTION)
                        .v0FlagsSize(1)
                        .v0ChecksumSize(4)
                        .encryption(Encryption.PER_PACKET)
                        .compression(Compression.ZLIB)
                        .build();
        };
    }

    /** Returns a builder that starts from these settings. */
    Builder toBuilder() {
        return new Builder(settings);
    }

    /** The packet format, which also decides the transport. */
    public Version version() {
        return settings.version;
    }

    /** The signature rule of version 0. */
    public V0Signature v0Signature() {
        return settings.v0Signature;
    }

    /** The bytes that hold a version 0 packet's type and flags: 1 or 2. */
    public int v0FlagsSize() {
        return settings.v0FlagsSize;
    }

    /** The bytes of a version 0 packet's checksum: 1 or 4. */
    public int v0ChecksumSize() {
        return settings.v0ChecksumSize;
    }

    /** The encryption of payloads. */
    public Encryption encryption() {
        return settings.encryption;
    }

    /** Whether the payloads of CONNECT and its ack are encrypted with the fixed key, as in some NEX 1 games. */
    public boolean encryptedConnect() {
        return settings.encryptedConnect;
    }

    /** The compression of payloads. */
    public Compression compression() {
        return settings.compression;
    }

    /** The highest minor version that this side agrees to. */
    public int minorVersion() {
        return settings.minorVersion;
    }

    /** The highest minor version that a server agrees to on the secure endpoint. */
    public int secureMinorVersion() {
        return Math.min(settings.minorVersion, settings.secureMinorVersion);
    }

    /** Whether version 1 packets are signed by the older rule. {@code AUTO} takes either rule below minor version 2. */
    public Toggle legacySignature() {
        return settings.legacySignature;
    }

    /** The highest substream id that this side agrees to; 0 means a single stream. */
    public int maxSubstream() {
        return settings.maxSubstream;
    }

    /** The payload bytes in each fragment sent. Unless set, 962 on version 0 and 1,300 otherwise. */
    public OptionalInt fragmentSize() {
        return settings.fragmentSize;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Dialect that && values().equals(that.values());
    }

    @Override
    public int hashCode() {
        return values().hashCode();
    }

    private List<Object> values() {
        return List.of(
                settings.version,
                settings.v0Signature,
                settings.v0FlagsSize,
                settings.v0ChecksumSize,
                settings.encryption,
                settings.compression,
                settings.minorVersion,
                secureMinorVersion(),
                settings.encryptedConnect,
                settings.legacySignature,
                settings.maxSubstream,
                settings.fragmentSize);
    }

    /** Builds a dialect. A setter throws {@link IllegalArgumentException} for a value out of range. */
    public static final class Builder {
        private Version version = Version.V0_AND_V1;
        private V0Signature v0Signature = V0Signature.GAMES;
        private int v0FlagsSize = 2;
        private int v0ChecksumSize = 1;
        private Encryption encryption = Encryption.STREAM;
        private Compression compression = Compression.NONE;
        private int minorVersion = 6;
        private int secureMinorVersion = 255;
        private boolean encryptedConnect;
        private Toggle legacySignature = Toggle.AUTO;
        private int maxSubstream = 7;
        private OptionalInt fragmentSize = OptionalInt.empty();

        private Builder() {}

        private Builder(Builder other) {
            version = other.version;
            v0Signature = other.v0Signature;
            v0FlagsSize = other.v0FlagsSize;
            v0ChecksumSize = other.v0ChecksumSize;
            encryption = other.encryption;
            compression = other.compression;
            minorVersion = other.minorVersion;
            secureMinorVersion = other.secureMinorVersion;
            encryptedConnect = other.encryptedConnect;
            legacySignature = other.legacySignature;
            maxSubstream = other.maxSubstream;
            fragmentSize = other.fragmentSize;
        }

        /** Sets {@link Dialect#version()}. */
        public Builder version(Version version) {
            this.version = version;
            return this;
        }

        /** Sets {@link Dialect#v0Signature()}. */
        public Builder v0Signature(V0Signature rule) {
            v0Signature = rule;
            return this;
        }

        /** Sets {@link Dialect#v0FlagsSize()}. */
        public Builder v0FlagsSize(int bytes) {
            v0FlagsSize = Require.either("the size of the flags", bytes, 1, 2);
            return this;
        }

        /** Sets {@link Dialect#v0ChecksumSize()}. */
        public Builder v0ChecksumSize(int bytes) {
            v0ChecksumSize = Require.either("the size of the checksum", bytes, 1, 4);
            return this;
        }

        /** Sets {@link Dialect#encryption()}. */
        public Builder encryption(Encryption encryption) {
            this.encryption = encryption;
            return this;
        }

        /** Sets {@link Dialect#compression()}. */
        public Builder compression(Compression compression) {
            this.compression = compression;
            return this;
        }

        /** Sets {@link Dialect#minorVersion()}. */
        public Builder minorVersion(int version) {
            minorVersion = Require.between("the minor version", version, 0, 255);
            return this;
        }

        /** Lowers {@link Dialect#secureMinorVersion()} below {@link Dialect#minorVersion()}. */
        public Builder secureMinorVersion(int version) {
            secureMinorVersion = Require.between("the minor version", version, 0, 255);
            return this;
        }

        /** Sets {@link Dialect#encryptedConnect()}. */
        public Builder encryptedConnect(boolean encrypted) {
            encryptedConnect = encrypted;
            return this;
        }

        /** Sets {@link Dialect#legacySignature()}. */
        public Builder legacySignature(Toggle legacy) {
            legacySignature = legacy;
            return this;
        }

        /** Sets {@link Dialect#maxSubstream()}. */
        public Builder maxSubstream(int id) {
            maxSubstream = Require.between("the highest substream id", id, 0, 255);
            return this;
        }

        /** Sets {@link Dialect#fragmentSize()}. */
        public Builder fragmentSize(int bytes) {
            fragmentSize = OptionalInt.of(Require.between("the fragment size", bytes, 16, 60_000));
            return this;
        }

        /** Returns the dialect. */
        Dialect build() {
            return new Dialect(this);
        }
    }
}
