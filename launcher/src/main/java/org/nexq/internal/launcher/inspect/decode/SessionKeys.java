package org.nexq.internal.launcher.inspect.decode;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.kerberos.ClientTicket;
import org.nexq.internal.kerberos.Keys;
import org.nexq.internal.kerberos.TicketException;
import org.nexq.model.DecodeException;
import org.nexq.model.Encoding;
import org.nexq.model.Game;
import org.nexq.model.NexReader;
import org.nexq.model.ResultCode;

/** Opens the tickets of a capture's logins, to learn the keys of the secure connections that follow. */
final class SessionKeys {
    private static final int MAX_TICKETS = 100_000;
    private static final int MAX_NAMED_PIDS = 10;
    private static final long GUEST = 100;
    private static final String GUEST_PASSWORD = "MMQea3n!fsik";

    record Login(KnownGame game, long pid, byte[] sessionKey) {}

    private record Derivation(long pid, Game.KeyDerivation kind) {}

    private final Map<Long, String> passwords = new HashMap<>(Map.of(GUEST, GUEST_PASSWORD));
    private final Map<Derivation, byte[]> userKeys = new HashMap<>();
    private final Map<ByteBuffer, Login> byServerTicket = new LinkedHashMap<>();
    private final Set<Long> unopened = new TreeSet<>();

    SessionKeys(Map<Long, String> passwords) {
        this.passwords.putAll(passwords);
    }

    /** Takes a successful call to ticket granting. A login's reply names the player, and RequestTicket's request does. */
    void onReply(KnownGame known, byte[] request, byte[] reply, boolean isRequestTicket) {
        Encoding encoding = known.game().encoding();
        try {
            NexReader in = new NexReader(reply, encoding);
            if (!new ResultCode(in.s32()).isError()) {
                long pid = (isRequestTicket ? new NexReader(request, encoding) : in).pid();
                if (!open(known, pid, in.buffer()) && unopened.size() < MAX_NAMED_PIDS) {
                    unopened.add(pid);
                }
            }
        } catch (DecodeException e) {
            // The reply holds no ticket.
        }
    }

    /** The login whose ticket a CONNECT presents, if that was opened. */
    @Nullable
    Login find(Game game, byte[] connectPayload) {
        try {
            return byServerTicket.get(ByteBuffer.wrap(new NexReader(connectPayload, game.encoding()).buffer()));
        } catch (DecodeException e) {
            return null;
        }
    }

    /** A sentence for each of the first few players whose ticket stayed closed. */
    List<String> problems() {
        return unopened.stream()
                .map(pid -> passwords.containsKey(pid)
                        ? "The password of " + Long.toUnsignedString(pid) + " does not open that player's ticket."
                        : "To read the calls of " + Long.toUnsignedString(pid) + ", give --password "
                                + Long.toUnsignedString(pid) + ":PASSWORD.")
                .toList();
    }

    private boolean open(KnownGame known, long pid, byte[] sealed) {
        String password = passwords.get(pid);
        if (password == null) {
            return false;
        }
        for (Game.KeyDerivation derivation : Game.KeyDerivation.values()) {
            for (int keySize : List.of(known.game().sessionKeySize(), 16, 32)) {
                Game game = known.game().toBuilder()
                        .keyDerivation(derivation)
                        .sessionKeySize(keySize)
                        .build();
                byte[] key = userKeys.computeIfAbsent(
                        new Derivation(pid, derivation), unknown -> Keys.derive(game, pid, password));
                try {
                    ClientTicket ticket = ClientTicket.open(game, key, sealed);
                    remember(ticket.serverTicket(), new Login(known, pid, ticket.sessionKey()));
                    return true;
                } catch (TicketException e) {
                    // A game that is only guessed may have other settings.
                }
            }
        }
        return false;
    }

    private void remember(byte[] serverTicket, Login login) {
        byServerTicket.put(ByteBuffer.wrap(serverTicket), login);
        if (byServerTicket.size() > MAX_TICKETS) {
            byServerTicket.remove(byServerTicket.keySet().iterator().next());
        }
    }
}
