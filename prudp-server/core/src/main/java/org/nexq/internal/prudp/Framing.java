package org.nexq.internal.prudp;

import org.jspecify.annotations.Nullable;
import org.nexq.internal.prudp.packet.LiteFormat;
import org.nexq.internal.prudp.packet.PacketFormat;
import org.nexq.internal.prudp.packet.V0Format;
import org.nexq.internal.prudp.packet.V1Format;
import org.nexq.model.Dialect;
import org.nexq.model.Game;
import org.nexq.model.Preset;

/** The packet formats that a game's dialect takes, and the size of their fragments. */
final class Framing {
    private static final int V0_FRAGMENT_SIZE = 962;
    private static final int FRAGMENT_SIZE = 1300;

    private final Dialect dialect;
    private final PacketFormat main;
    /** Set where v0 shares a port with v1. */
    private final @Nullable V0Format fallback;

    private final PacketFormat client;

    Framing(Game game) {
        dialect = game.dialect();
        main = switch (dialect.version()) {
            case V0 -> new V0Format(game.accessKey(), dialect);
            case V1, V0_AND_V1 -> new V1Format(game.accessKey());
            case LITE -> new LiteFormat(game.accessKey());
        };
        fallback = dialect.version() == Dialect.Version.V0_AND_V1 ? new V0Format(game.accessKey(), dialect) : null;
        client = fallback != null && game.preset() == Preset.N3DS ? fallback : main;
    }

    /** The format that a client speaks. */
    PacketFormat client() {
        return client;
    }

    PacketFormat formatOf(byte[] datagram, int offset, int end) {
        return fallback == null || V1Format.begins(datagram, offset, end) ? main : fallback;
    }

    PacketFormat format(boolean v0) {
        return v0 && fallback != null ? fallback : main;
    }

    boolean isLite() {
        return main instanceof LiteFormat;
    }

    int largestFragmentSize() {
        return fragmentSize(main);
    }

    int fragmentSize(PacketFormat format) {
        return dialect.fragmentSize().orElse(format instanceof V0Format ? V0_FRAGMENT_SIZE : FRAGMENT_SIZE);
    }
}
