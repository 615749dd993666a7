package org.nexq.internal.launcher.inspect.doctor;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.prudp.packet.LiteFormat;
import org.nexq.internal.prudp.packet.Packet;
import org.nexq.internal.prudp.packet.PacketFormat;
import org.nexq.internal.prudp.packet.V0Format;
import org.nexq.internal.prudp.packet.V1Format;
import org.nexq.model.Dialect;
import org.nexq.model.Game;

/** Tries other dialects and access keys on a packet that the front has dropped, until one fits. */
record PacketDiagnosis(GameConfig config, AccessKeys keys, byte[] bytes, byte[] signature) {
    private static final Finding UNKNOWN = new Finding(
            "A client sends packets that fit no known dialect of PRUDP.",
            "Capture them with tcpdump, and compare them with docs/protocol.md.");

    private static final Finding MOVED = new Finding(
            "A packet does not fit its handshake. A router that changes a client's port causes this, and so does a replay.",
            "The client must connect again.");

    Finding explain() {
        Dialect.Version version = dialect().version();
        if (version == Dialect.Version.LITE) {
            return wrongKey(key -> verifies(new LiteFormat(key), signature));
        } else if (V1Format.begins(bytes, 0, bytes.length)) {
            return explainV1();
        }
        return V0Format.mayBeSyn(bytes, 0, bytes.length) && signature.length == 0
                ? explainV0Syn()
                : explainV0Signature();
    }

    private Finding explainV1() {
        Packet packet = new Packet();
        if (new V1Format("").decode(bytes, 0, bytes.length, packet) < 0) {
            return UNKNOWN;
        }
        Predicate<String> fits =
                key -> verifies(new V1Format(key), signature) || verifies(new V1Format(key), Packet.NONE);
        boolean ownKeyFits = fits.test(config.game().accessKey());
        if (!ownKeyFits && packet.type != Packet.SYN) {
            // Its SYN was answered, so its key is right.
            return MOVED;
        } else if (!ownKeyFits) {
            return dialect().version() == Dialect.Version.V0 ? both(otherVersion("1"), wrongKey(fits)) : wrongKey(fits);
        } else if (dialect().version() == Dialect.Version.V0) {
            return otherVersion("1");
        } else if (signature.length > 0) {
            return new Finding(
                    "A client signs its packets by the older rule of PRUDP version 1.", set("legacy-signature: on"));
        }
        return new Finding(
                "A client asks for a stream that is not a game server's, as it does with another player.",
                "Check that the client is sent to " + config.key("listen.auth-port") + " for its login.");
    }

    private Finding explainV0Syn() {
        for (int flags : List.of(2, 1)) {
            for (int checksum : List.of(1, 4)) {
                Dialect layout = vary(other -> other.v0FlagsSize(flags).v0ChecksumSize(checksum));
                if (new V0Format("", layout).isSyn(bytes, 0, bytes.length)) {
                    return explainV0Syn(layout);
                }
            }
        }
        return UNKNOWN;
    }

    private Finding explainV0Syn(Dialect layout) {
        List<Finding> findings = new ArrayList<>();
        if (dialect().version() == Dialect.Version.V1) {
            findings.add(otherVersion("0"));
        }
        if (layout.v0FlagsSize() != dialect().v0FlagsSize()
                || layout.v0ChecksumSize() != dialect().v0ChecksumSize()) {
            findings.add(new Finding(
                    "A client speaks another dialect of PRUDP version 0, with %d-byte flags and a %d-byte checksum."
                            .formatted(layout.v0FlagsSize(), layout.v0ChecksumSize()),
                    set("v0-flags-size: " + layout.v0FlagsSize()) + " "
                            + set("v0-checksum-size: " + layout.v0ChecksumSize())
                            + (layout.v0FlagsSize() == 1
                                    ? " Such a game is usually Quazal's, which " + config.key("game.preset")
                                            + ": quazal covers."
                                    : "")));
        }
        Predicate<String> fits = key -> verifies(new V0Format(key, layout), Packet.NONE);
        if (!fits.test(config.game().accessKey())) {
            Map<String, Game> titles = keys.fitting(fits);
            titles.values().removeIf(title -> title.dialect().version() == Dialect.Version.LITE);
            findings.add(AccessKeys.explain(config, titles));
        }
        return findings.stream().reduce(PacketDiagnosis::both).orElse(UNKNOWN);
    }

    /** The checksum fits, so the key's bytes have the right sum. The signature shows the whole key, and its rule. */
    private Finding explainV0Signature() {
        List<Finding> findings = new ArrayList<>();
        for (Dialect.V0Signature rule : Dialect.V0Signature.values()) {
            Dialect other = vary(builder -> builder.v0Signature(rule));
            Predicate<String> fits = key -> verifies(new V0Format(key, other), signature);
            boolean ownKeyFits = fits.test(config.game().accessKey());
            if (ownKeyFits || !keys.fitting(fits).isEmpty()) {
                if (rule != dialect().v0Signature()) {
                    String name = rule.name().toLowerCase(Locale.ROOT);
                    findings.add(new Finding(
                            "A client speaks another dialect of PRUDP version 0: it signs its packets by the rule "
                                    + name + ".",
                            set("v0-signature: " + name)));
                }
                if (!ownKeyFits) {
                    findings.add(wrongKey(fits));
                }
                break;
            }
        }
        return findings.stream()
                .reduce(PacketDiagnosis::both)
                .orElseGet(() -> new Finding(
                        "A packet's signature fits no known key. Either a client's key has the same sum as the config's, or a router has changed its port.",
                        "If no client gets in, correct " + config.key("game.access-key") + "."));
    }

    private Finding otherVersion(String version) {
        return new Finding(
                "A client speaks another dialect, PRUDP version " + version + ", which the config does not take.",
                set("prudp-version: v" + version));
    }

    private Finding wrongKey(Predicate<String> fits) {
        return AccessKeys.explain(config, keys.fitting(fits));
    }

    private boolean verifies(PacketFormat format, byte[] connectionSignature) {
        Packet packet = new Packet();
        return format.decode(bytes, 0, bytes.length, packet) > 0
                && format.verify(packet, Packet.NONE, connectionSignature);
    }

    private Dialect dialect() {
        return config.game().dialect();
    }

    private Dialect vary(UnaryOperator<Dialect.Builder> change) {
        return config.game().toBuilder().dialect(change).build().dialect();
    }

    private String set(String setting) {
        return "Set " + config.key("game." + setting) + ".";
    }

    private static Finding both(Finding one, Finding other) {
        return new Finding(one.cause() + " " + other.cause(), one.advice() + " " + other.advice());
    }
}
