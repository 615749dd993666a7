package org.nexq.internal.kerberos;

import java.time.Instant;
import java.time.temporal.ChronoField;
import org.nexq.model.DateTime;
import org.nexq.model.DecodeException;
import org.nexq.model.Game;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/**
 * The part of a ticket that only the secure server can read: who was given which session key, and when.
 *
 * <p>NEX dates a ticket in whole seconds. The fraction and {@code tokenDue} follow the session key, where other
 * implementations have nothing, and are left out if neither is set.
 *
 * @param tokenDue whether the player has yet to show a token
 */
public record ServerTicket(Instant issued, long pid, byte[] sessionKey, boolean tokenDue) {
    private static final int SALT_SIZE = 16;

    public byte[] seal(Game game, byte[] serverKey) {
        NexWriter plain = new NexWriter(game.encoding())
                .dateTime(DateTime.of(issued))
                .pid(pid)
                .raw(sessionKey);
        int fractionNs = issued.get(ChronoField.NANO_OF_SECOND);
        if (fractionNs != 0 || tokenDue) {
            plain.s32(fractionNs).bool(tokenDue);
        }
        if (game.ticketVersion() == 0) {
            return Seal.encrypt(serverKey, plain);
        }
        byte[] salt = Keys.random(SALT_SIZE);
        return new NexWriter(game.encoding())
                .buffer(salt)
                .buffer(Seal.encrypt(Keys.salted(serverKey, salt), plain))
                .toByteArray();
    }

    public static ServerTicket open(Game game, byte[] serverKey, byte[] sealed) throws TicketException {
        try {
            NexReader plain;
            if (game.ticketVersion() == 0) {
                plain = Seal.decrypt(game, serverKey, sealed);
            } else {
                NexReader in = new NexReader(sealed, game.encoding());
                plain = Seal.decrypt(game, Keys.salted(serverKey, in.buffer()), in.buffer());
            }
            Instant second = plain.dateTime()
                    .toInstant()
                    .orElseThrow(() -> new TicketException(TicketException.Reason.MALFORMED));
            long pid = plain.pid();
            byte[] sessionKey = plain.raw(game.sessionKeySize());
            return plain.remaining() == 0
                    ? new ServerTicket(second, pid, sessionKey, false)
                    : new ServerTicket(second.plusNanos(plain.s32()), pid, sessionKey, plain.bool());
        } catch (DecodeException e) {
            throw new TicketException(TicketException.Reason.MALFORMED);
        }
    }
}
