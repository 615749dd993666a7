package org.nexq.internal.launcher.inspect.decode;

import org.nexq.internal.prudp.packet.Packet;
import org.nexq.internal.prudp.packet.PacketFormat;
import org.nexq.internal.prudp.packet.V0Format;
import org.nexq.internal.prudp.packet.V1Format;
import org.nexq.model.Dialect;
import org.nexq.model.Game;
import org.nexq.model.Preset;

/**
 * A game that a capture may be of.
 *
 * @param name what the output calls it
 * @param guessed whether it stands in for a game whose access key is unknown, so that no signature fits it
 */
public record KnownGame(String name, Game game, boolean guessed, V0Format v0, V1Format v1) {
    public static KnownGame of(String name, Game game, boolean guessed) {
        return new KnownGame(
                name, game, guessed, new V0Format(game.accessKey(), game.dialect()), new V1Format(game.accessKey()));
    }

    PacketFormat formatOf(byte[] datagram) {
        return V1Format.begins(datagram, 0, datagram.length) ? v1 : v0;
    }

    /** Whether a client of this game could have sent this SYN. On version 0, several access keys fit each. */
    boolean fitsSyn(byte[] syn) {
        Dialect.Version version = game.dialect().version();
        Packet packet = new Packet();
        if (V1Format.begins(syn, 0, syn.length)) {
            return (version == Dialect.Version.V1 || version == Dialect.Version.V0_AND_V1)
                    && v1.decode(syn, 0, syn.length, packet) > 0
                    && (guessed ? game.preset() == Preset.WIIU : v1.verify(packet, Packet.NONE, Packet.NONE));
        }
        return (version == Dialect.Version.V0 || version == Dialect.Version.V0_AND_V1)
                && v0.isSyn(syn, 0, syn.length)
                && (guessed ? game.preset() != Preset.WIIU : v0.decode(syn, 0, syn.length, packet) > 0);
    }

    /** Reads a packet whatever its checksum, and returns the offset after it, or a negative number. */
    int read(byte[] datagram, int offset, Packet packet) {
        int next = formatOf(datagram).decode(datagram, offset, datagram.length, packet);
        return next == PacketFormat.BAD_CHECKSUM && guessed
                ? packet.payloadOffset + packet.payloadLength + game.dialect().v0ChecksumSize()
                : next;
    }
}
