package org.nexq.internal.kerberos;

import org.nexq.model.DateTime;
import org.nexq.model.DecodeException;
import org.nexq.model.Game;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/** The part of a ticket that only the secure server can read: who was given which session key, and when. */
public record ServerTicket(DateTime issued, long pid, byte[] sessionKey) {
    private static final int SALT_SIZE = 16;

    public byte[] seal(Game game, byte[] serverKey) {
        NexWriter plain =
                new NexWriter(game.encoding()).dateTime(issued).pid(pid).raw(sessionKey);
        if (game.ticketVersion() == 0) {
            return Seal.close(serverKey, plain);
        }
        byte[] salt = Keys.random(SALT_SIZE);
        return new NexWriter(game.encoding())
                .buffer(salt)
                .buffer(Seal.close(Keys.salted(serverKey, salt), plain))
                .toByteArray();
    }

    public static ServerTicket open(Game game, byte[] serverKey, byte[] sealed) throws TicketException {
        try {
            NexReader plain;
            if (game.ticketVersion() == 0) {
                plain = Seal.open(game, serverKey, sealed);
            } else {
                NexReader in = new NexReader(sealed, game.encoding());
                plain = Seal.open(game, Keys.salted(serverKey, in.buffer()), in.buffer());
            }
            return new ServerTicket(plain.dateTime(), plain.pid(), plain.raw(game.sessionKeySize()));
        } catch (DecodeException e) {
            throw new TicketException(TicketException.Reason.MALFORMED);
        }
    }
}
