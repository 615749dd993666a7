package org.nexq.internal.launcher.inspect.doctor;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.envelope.QueryAnswer;
import org.nexq.internal.kerberos.ConnectRequest;
import org.nexq.internal.kerberos.Keys;
import org.nexq.internal.prudp.Drop;
import org.nexq.internal.status.ClientFailure;

/** Explains the failures of one game's clients. */
record Diagnosis(GameConfig config, AccessKeys keys, UnservedMethods unserved) {
    Finding explain(ClientFailure failure) {
        String detail = failure.detail();
        return switch (failure.kind()) {
            case PACKET -> new PacketDiagnosis(config, keys, failure.bytes(), failure.signature()).explain();
            case JUNK ->
                new Finding(
                        "Bytes arrive that start no PRUDP connection in any dialect.",
                        "A port scan does that, and so does a client that is still connected to an earlier server. Nothing needs to change.");
            case CONNECT -> explainConnect(Drop.valueOf(detail));
            case TLS -> explainTls(detail);
            case UNWANTED_TLS ->
                new Finding(
                        "A client speaks TLS to a port that does not.",
                        "For a WebSocket set " + key("listen.tls") + ": true. For HPP and files set "
                                + key("listen.certificate") + " and " + key("listen.private-key") + ".");
            case HPP_SIGNATURE -> AccessKeys.explain(config, keys.fitting(key -> signs(key, failure)));
            case NOT_RMC ->
                new Finding(
                        "A client connects, but its messages are not RMC in the config's form.",
                        "Compare " + key("game.encryption") + ", " + key("game.compression") + " and "
                                + key("game.rmc-format") + " with the game's; a Quazal game has " + key("game.preset")
                                + ": quazal.");
            case LOGIN -> new Finding("A login was refused with " + detail + ".", adviseOnLogin(detail));
            case NO_ARRIVAL -> explainNoArrival();
            case UNSERVED -> unserved.explain(config, detail, "which nobody serves");
            case UNSERVED_BEFORE_LOGIN -> unserved.explain(config, detail, "which nobody serves before login");
            case TOO_LARGE ->
                new Finding(
                        "A client was disconnected, since a message of its was too large.",
                        "If the game needs that size, raise " + detail + ".");
            case UNDECODABLE ->
                new Finding(
                        "A request does not fit its method: " + detail + ".",
                        "Check " + key("game.nex-version") + " and " + key("game.structure-headers")
                                + ". 'nexq trace --error --reveal' shows its bytes.");
        };
    }

    private Finding explainConnect(Drop reason) {
        return switch (reason) {
            case BAD_TICKET ->
                new Finding(
                        "A client's ticket was refused, since this server did not issue it or cannot read it.",
                        "The client must log in at this game's " + key("listen.auth-port") + ". If it does, compare "
                                + key("game.session-key-size") + ", " + key("game.pid-size") + " and "
                                + key("game.encrypted-connect") + " with the game's.");
            case EXPIRED_TICKET ->
                new Finding(
                        "A client's ticket was stale: it had expired, or was dated in the future.",
                        "A ticket lasts " + ConnectRequest.LIFETIME_SECONDS
                                + " s, so the client must log in again. In a cluster, check that the nodes' clocks agree.");
            case REVOKED_TICKET ->
                new Finding(
                        "A client's ticket was refused as revoked: it is from before a kick, a ban, a change to its account or this server's start.",
                        "The client must log in again. 'nexq bans' lists the bans.");
            case REPLAYED_CONNECT ->
                new Finding(
                        "A client's ticket was refused, since the same CONNECT had been accepted before.",
                        "The client must log in again. A router that changes the client's port in mid-handshake causes this, and so does a replay.");
            case CONNECTION_LIMIT ->
                new Finding("A client was turned away because the server is full.", "Raise limits.connections.");
            case ADDRESS_LIMIT ->
                new Finding(
                        "A client was turned away because its address has too many connections.",
                        "Raise limits.connections-per-address.");
            default ->
                new Finding("A client was turned away because the server was stopping.", "Nothing needs to change.");
        };
    }

    private Finding explainTls(String message) {
        String text = message.toLowerCase(Locale.ROOT);
        if (text.isEmpty()) {
            return new Finding(
                    "A client speaks without TLS to a port that needs it.",
                    "Have it use https or wss. Behind a TLS proxy, set " + key("listen.tls") + ": false.");
        } else if (text.contains("protocol") || text.contains("cipher") || text.contains("signature")) {
            return new Finding(
                    "A client has only an older TLS version or cipher than this server allows (" + message + ").",
                    config.listen().legacyTls()
                            ? "Put a TLS proxy that speaks it in front."
                            : "Set " + key("listen.legacy-tls") + ": true, as the Wii U and 3DS need.");
        }
        return new Finding(
                "A client broke off its TLS handshake (" + message
                        + "), most likely because it does not trust the certificate.",
                "Set " + key("listen.certificate")
                        + " to one that it trusts, for the name by which it calls this server.");
    }

    private Finding explainNoArrival() {
        QueryAnswer.Address secure = QueryAnswer.Address.forOwnLogins(config.listen(), config.game());
        return new Finding(
                "A client logged in, but never reached the secure server at the public address " + secure.host() + ":"
                        + secure.port() + ".",
                "Set " + key("listen.public-host") + " and " + key("listen.public-port")
                        + " to an address that players can reach, and open that port. If they can, the client"
                        + " could not open its ticket: check its password, and " + key("game.key-derivation") + ".");
    }

    private String adviseOnLogin(String error) {
        return switch (error) {
            case "RendezVous::InvalidUsername" ->
                "Its account is unknown: add it to the file in " + key("accounts") + ". A guest needs "
                        + key("settings.auth.guest") + ": true.";
            case "RendezVous::AccountDisabled" -> "The player is banned: see 'nexq bans'.";
            case "RendezVous::GameServerMaintenance" -> "Run 'nexq maintenance off'.";
            case "RendezVous::LimitExceeded" ->
                "Raise limits.logins-per-minute, unless 'nexq top' shows that the workers are behind.";
            case "PythonCore::ValidationError" ->
                "An HPP request was not signed with its player's password: check the account.";
            default ->
                error.startsWith("Authentication::")
                        ? "Its token was missing or was not accepted: check " + key("settings.auth") + " or "
                                + key("settings.pretendo") + "."
                        : "'nexq trace --error' shows the call.";
        };
    }

    private static boolean signs(String accessKey, ClientFailure request) {
        return accessKey.matches("(\\p{XDigit}{2})+")
                && Arrays.equals(
                        request.signature(),
                        Keys.hmacMd5(HexFormat.of().parseHex(accessKey), request.bytes(), 0, request.bytes().length));
    }

    private String key(String name) {
        return config.key(name);
    }
}
