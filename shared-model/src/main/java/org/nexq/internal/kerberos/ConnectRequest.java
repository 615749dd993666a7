package org.nexq.internal.kerberos;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.UUID;
import org.nexq.model.DecodeException;
import org.nexq.model.Game;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/**
 * The payload of a CONNECT to the secure server, once it has been verified.
 *
 * @param cid the CID of the secure server's URL, as the client repeats it
 * @param check the client's challenge, which {@link #response} answers
 * @param expiresEpochSecond the last second in which the ticket is valid; a replay cache may forget it afterwards
 * @param fingerprint the same for every replay of this request, however its unsigned bytes were changed
 */
public record ConnectRequest(ServerTicket ticket, int cid, int check, long expiresEpochSecond, UUID fingerprint) {
    public static final int LIFETIME_SECONDS = 120;
    /** How far the clock of the node that issued a ticket may be ahead. */
    public static final int MAX_SKEW_SECONDS = 10;

    public long pid() {
        return ticket.pid();
    }

    public byte[] sessionKey() {
        return ticket.sessionKey();
    }

    /** The client's side: returns the payload that presents a ticket. */
    public static byte[] encode(Game game, ClientTicket ticket, long pid, int cid, int check) {
        byte[] request = Seal.encrypt(
                ticket.sessionKey(),
                new NexWriter(game.encoding()).pid(pid).s32(cid).s32(check));
        return new NexWriter(game.encoding())
                .buffer(ticket.serverTicket())
                .buffer(request)
                .toByteArray();
    }

    /** The server's side: checks both seals, the ticket's age, and that both parts name one player. */
    public static ConnectRequest verify(
            Game game, byte[] serverKey, byte[] payload, int offset, int length, long nowEpochSecond)
            throws TicketException {
        try {
            NexReader in = new NexReader(payload, offset, length, game.encoding());
            ServerTicket ticket = ServerTicket.open(game, serverKey, in.buffer());
            long expires = expiry(ticket, nowEpochSecond);
            byte[] sealed = in.buffer();
            NexReader request = Seal.decrypt(game, ticket.sessionKey(), sealed);
            if (request.pid() != ticket.pid()) {
                throw new TicketException(TicketException.Reason.WRONG_PID);
            }
            ByteBuffer mac = ByteBuffer.wrap(sealed, sealed.length - Seal.MAC_SIZE, Seal.MAC_SIZE);
            UUID fingerprint = new UUID(mac.getLong(), mac.getLong());
            return new ConnectRequest(ticket, request.s32(), request.s32(), expires, fingerprint);
        } catch (DecodeException e) {
            throw new TicketException(TicketException.Reason.MALFORMED);
        }
    }

    private static long expiry(ServerTicket ticket, long nowEpochSecond) throws TicketException {
        long issued = ticket.issued().getEpochSecond();
        if (issued > nowEpochSecond + MAX_SKEW_SECONDS) {
            throw new TicketException(TicketException.Reason.FROM_THE_FUTURE);
        } else if (issued + LIFETIME_SECONDS < nowEpochSecond) {
            throw new TicketException(TicketException.Reason.EXPIRED);
        }
        return issued + LIFETIME_SECONDS;
    }

    /** The payload of the CONNECT ack for a challenge: a Buffer that holds it plus one. */
    public static byte[] response(int check) {
        return ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(4)
                .putInt(check + 1)
                .array();
    }
}
