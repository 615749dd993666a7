package org.nexq.internal.kerberos;

import java.time.Instant;
import org.nexq.model.DecodeException;
import org.nexq.model.Game;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/**
 * What login hands to a player, sealed with the player's key.
 *
 * @param target the pid of the server that it is for
 * @param serverTicket a sealed {@link ServerTicket}, which the player passes on unread
 */
public record ClientTicket(byte[] sessionKey, long target, byte[] serverTicket) {
    /** Makes a ticket for the game's secure server, with a fresh session key. */
    public static ClientTicket issue(Game game, byte[] serverKey, long pid, Instant now) {
        return issue(game, serverKey, pid, now, false);
    }

    /** The same, with a choice of {@link ServerTicket#tokenDue}. */
    public static ClientTicket issue(Game game, byte[] serverKey, long pid, Instant now, boolean tokenDue) {
        byte[] sessionKey = Keys.random(game.sessionKeySize());
        byte[] serverTicket = new ServerTicket(now, pid, sessionKey, tokenDue).seal(game, serverKey);
        return new ClientTicket(sessionKey, game.serverPid(), serverTicket);
    }

    public byte[] seal(Game game, byte[] userKey) {
        return Seal.encrypt(
                userKey,
                new NexWriter(game.encoding()).raw(sessionKey).pid(target).buffer(serverTicket));
    }

    public static ClientTicket open(Game game, byte[] userKey, byte[] sealed) throws TicketException {
        try {
            NexReader plain = Seal.decrypt(game, userKey, sealed);
            return new ClientTicket(plain.raw(game.sessionKeySize()), plain.pid(), plain.buffer());
        } catch (DecodeException e) {
            throw new TicketException(TicketException.Reason.MALFORMED);
        }
    }
}
