package org.nexq.internal.config;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.nexq.model.Dialect;
import org.nexq.model.Game;
import org.nexq.model.Preset;
import org.nexq.model.Toggle;

/** The {@code game} section: a preset, and the settings in which a game differs from it. {@link TitleDefaults} reads the title. */
record GameSection(
        @Nullable String title,
        @Setting("wiiu") Preset preset,
        @Nullable String accessKey,
        @Nullable String nexVersion,
        @Setting("{}") Map<String, String> protocolVersions,
        @Nullable Integer pidSize,
        @Nullable Integer stringLengthSize,
        @Nullable Toggle structureHeaders,
        @Nullable Toggle hppStructureHeaders,
        Game.@Nullable RmcFormat rmcFormat,
        @Nullable Integer sessionKeySize,
        Game.@Nullable KeyDerivation keyDerivation,
        @Nullable Integer ticketVersion,
        @Nullable Long serverPid,
        Dialect.@Nullable Version prudpVersion,
        Dialect.@Nullable V0Signature v0Signature,
        @Nullable Integer v0FlagsSize,
        @Nullable Integer v0ChecksumSize,
        Dialect.@Nullable Encryption encryption,
        @Nullable Boolean encryptedConnect,
        Dialect.@Nullable Compression compression,
        @Nullable Integer minorVersion,
        @Nullable Integer secureMinorVersion,
        @Nullable Toggle legacySignature,
        @Nullable Integer maxSubstream,
        @Nullable Integer fragmentSize) {

    /** Spells out every setting of a game. */
    static GameSection of(Game game) {
        Map<String, String> protocolVersions = new LinkedHashMap<>();
        for (int protocol = 0; protocol <= 0xFFFF; protocol++) {
            if (!game.nexVersion(protocol).equals(game.nexVersion())) {
                protocolVersions.put(
                        Integer.toString(protocol), game.nexVersion(protocol).toString());
            }
        }
        Dialect dialect = game.dialect();
        return new GameSection(
                null,
                game.preset(),
                game.accessKey(),
                game.nexVersion().toString(),
                protocolVersions,
                game.encoding().pidSize(),
                game.encoding().stringLengthSize(),
                game.structureHeaders(),
                game.hppStructureHeaders(),
                game.rmcFormat(),
                game.sessionKeySize(),
                game.keyDerivation(),
                game.ticketVersion(),
                game.serverPid(),
                dialect.version(),
                dialect.v0Signature(),
                dialect.v0FlagsSize(),
                dialect.v0ChecksumSize(),
                dialect.encryption(),
                dialect.encryptedConnect(),
                dialect.compression(),
                dialect.minorVersion(),
                dialect.secureMinorVersion(),
                dialect.legacySignature(),
                dialect.maxSubstream(),
                dialect.fragmentSize().isPresent() ? dialect.fragmentSize().getAsInt() : null);
    }

    Game toGame() {
        Game.Builder game = Game.builder(preset);
        set("access-key", accessKey, game::accessKey);
        set("nex-version", nexVersion, game::nexVersion);
        protocolVersions.forEach((protocol, version) -> {
            String key = "protocol-versions." + protocol;
            InvalidKey.require(protocol.matches("\\d{1,5}"), key, "must be a protocol's id, in decimal");
            set(key, version, v -> game.nexVersion(Integer.parseInt(protocol), v));
        });
        set("pid-size", pidSize, game::pidSize);
        set("string-length-size", stringLengthSize, game::stringLengthSize);
        set("structure-headers", structureHeaders, game::structureHeaders);
        set("hpp-structure-headers", hppStructureHeaders, game::hppStructureHeaders);
        set("rmc-format", rmcFormat, game::rmcFormat);
        set("session-key-size", sessionKeySize, game::sessionKeySize);
        set("key-derivation", keyDerivation, game::keyDerivation);
        set("ticket-version", ticketVersion, game::ticketVersion);
        set("server-pid", serverPid, game::serverPid);
        game.dialect(this::change);
        try {
            return game.build();
        } catch (IllegalArgumentException e) {
            throw new InvalidKey("server-pid", "is not valid: " + e.getMessage());
        }
    }

    private Dialect.Builder change(Dialect.Builder dialect) {
        set("prudp-version", prudpVersion, dialect::version);
        set("v0-signature", v0Signature, dialect::v0Signature);
        set("v0-flags-size", v0FlagsSize, dialect::v0FlagsSize);
        set("v0-checksum-size", v0ChecksumSize, dialect::v0ChecksumSize);
        set("encryption", encryption, dialect::encryption);
        set("encrypted-connect", encryptedConnect, dialect::encryptedConnect);
        set("compression", compression, dialect::compression);
        set("minor-version", minorVersion, dialect::minorVersion);
        set("secure-minor-version", secureMinorVersion, dialect::secureMinorVersion);
        set("legacy-signature", legacySignature, dialect::legacySignature);
        set("max-substream", maxSubstream, dialect::maxSubstream);
        set("fragment-size", fragmentSize, dialect::fragmentSize);
        return dialect;
    }

    private static <T> void set(String key, @Nullable T value, Consumer<T> setter) {
        try {
            if (value != null) {
                setter.accept(value);
            }
        } catch (IllegalArgumentException e) {
            throw new InvalidKey(key, "is not valid: " + e.getMessage());
        }
    }
}
