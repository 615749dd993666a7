package org.nexq.internal.kerberos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.nexq.model.Vectors.hex;

import java.time.Instant;
import java.util.Arrays;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.nexq.internal.kerberos.TicketException.Reason;
import org.nexq.model.Game;
import org.nexq.model.Preset;
import org.nexq.model.Vectors;

class KerberosTest {
    private static final Instant NOW = Instant.parse("2024-02-29T13:14:15Z");
    private static final byte[] SERVER_KEY = hex("000102030405060708090a0b0c0d0e0f");

    private static Game wiiu(int ticketVersion) {
        return Game.builder(Preset.WIIU).ticketVersion(ticketVersion).build();
    }

    private static byte[] connect(Game game, long claimedPid) {
        return ConnectRequest.encode(game, ClientTicket.issue(game, SERVER_KEY, 1001, NOW), claimedPid, 1, 77);
    }

    private static ConnectRequest verify(Game game, byte[] payload, int ageSeconds) throws TicketException {
        return ConnectRequest.verify(game, SERVER_KEY, payload, 0, payload.length, NOW.getEpochSecond() + ageSeconds);
    }

    private static Reason refusal(Game game, byte[] payload, int ageSeconds) {
        return catchThrowableOfType(TicketException.class, () -> verify(game, payload, ageSeconds))
                .reason();
    }

    @Test
    void theGuestPasswordOfTwelveBytesGivesTheKnownKey() {
        assertThat(Keys.derive(Game.of(Preset.FRIENDS), 100, "MMQea3n!fsik"))
                .isEqualTo(hex("9ef318f0a170fb46aab595bf9644f9e1"));
    }

    @ParameterizedTest
    @CsvSource({"WIIU, 3.5", "SWITCH, 4.6"})
    void ticketsAndBothKeyDerivationsAgreeWithNintendoClients(Preset preset, String version) throws TicketException {
        Game game = Game.builder(preset).ticketVersion(0).build();
        byte[] userKey = Keys.derive(game, 1001, "pässword");
        byte[] theirs = Vectors.of("ticket", version);

        ClientTicket outer = ClientTicket.open(game, userKey, theirs);
        ServerTicket inner = ServerTicket.open(game, SERVER_KEY, outer.serverTicket());

        assertThat(inner.pid()).isEqualTo(1001);
        assertThat(inner.issued()).isEqualTo(NOW);
        assertThat(inner.sessionKey()).hasSize(32).isEqualTo(outer.sessionKey());
        assertThat(new ClientTicket(outer.sessionKey(), 2, inner.seal(game, SERVER_KEY)).seal(game, userKey))
                .isEqualTo(theirs);
        assertThatExceptionOfType(TicketException.class)
                .isThrownBy(() -> ClientTicket.open(game, Keys.derive(game, 1001, "password"), theirs));
    }

    /** The exercise on the Kerberos page of the NintendoClients wiki. */
    @Test
    void aPublishedVersionOneTicketOpens() throws TicketException {
        Game game = Game.of(Preset.SWITCH);
        long guest = 564330319085596911L;
        byte[] sealed = hex("""
                86e5b91add71b984c713dab188cdcabc1b4298f922021fe4be049be91b279489
                0de22074734bfd9e75ac3f4ecbb31155933845c601dc8b45d5c7f8e055d80a3c
                cef3ee876cbc64c4a7802f20c126be6c73398d367c934902b7cfe7a187d1d38e
                6bfe18c564217c53a01f11002b19cf7c5361ffb65ba10fe87e0cc8005a1a674a
                fd7461c5154b193a62ccaad8e1a9a28d92645e69""");

        ClientTicket outer = ClientTicket.open(game, Keys.derive(game, guest, "MMQea3n!fsik"), sealed);
        ServerTicket inner =
                ServerTicket.open(game, Keys.derive(game, outer.target(), "5MYiXWwtBuI6JzhU"), outer.serverTicket());

        assertThat(outer.target()).isEqualTo(game.serverPid());
        assertThat(inner.pid()).isEqualTo(guest);
        assertThat(inner.issued()).hasToString("2022-05-21T16:12:43Z");
        assertThat(inner.sessionKey()).isEqualTo(outer.sessionKey());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    @ResourceLock(Resources.TIME_ZONE)
    void aTicketLastsTwoMinutesAndServesOnePlayerInAnyTimeZone(int version) throws TicketException {
        TimeZone zone = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
        try {
            Game game = wiiu(version);
            byte[] payload = connect(game, 1001);

            assertThat(verify(game, payload, 119))
                    .extracting(
                            ConnectRequest::pid,
                            ConnectRequest::cid,
                            ConnectRequest::check,
                            ConnectRequest::expiresEpochSecond)
                    .containsExactly(1001L, 1, 77, NOW.getEpochSecond() + 120);
            assertThat(verify(game, payload, -10).pid()).isEqualTo(1001);
            assertThat(refusal(game, payload, 121)).isEqualTo(Reason.EXPIRED);
            assertThat(refusal(game, payload, -11)).isEqualTo(Reason.FROM_THE_FUTURE);
            assertThat(refusal(game, connect(game, 1002), 0)).isEqualTo(Reason.WRONG_PID);
        } finally {
            TimeZone.setDefault(zone);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aRequestWithAnyByteChangedOrMissingIsRefused(int version) {
        Game game = wiiu(version);
        byte[] payload = connect(game, 1001);
        for (int i = 0; i < payload.length; i++) {
            byte[] changed = payload.clone();
            changed[i] ^= 1;
            assertThat(refusal(game, changed, 0)).isIn(Reason.MALFORMED, Reason.WRONG_KEY);
            assertThat(refusal(game, Arrays.copyOf(payload, i), 0)).isEqualTo(Reason.MALFORMED);
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 0, true", "1, 999999999, false", "1, 1000, true"})
    void aTicketKeepsTheFractionOfItsSecondAndWhetherATokenIsDue(int version, int nanos, boolean tokenDue)
            throws TicketException {
        Game game = wiiu(version);
        ClientTicket ticket = ClientTicket.issue(game, SERVER_KEY, 1001, NOW.plusNanos(nanos), tokenDue);

        assertThat(ServerTicket.open(game, SERVER_KEY, ticket.serverTicket()))
                .extracting(ServerTicket::issued, ServerTicket::tokenDue)
                .containsExactly(NOW.plusNanos(nanos), tokenDue);
    }

    @Test
    void paddingDoesNotDisguiseAReplay() throws TicketException {
        Game game = wiiu(1);
        byte[] payload = connect(game, 1001);

        assertThat(verify(game, payload, 0).fingerprint())
                .isEqualTo(verify(game, Arrays.copyOf(payload, payload.length + 1), 0)
                        .fingerprint())
                .isNotEqualTo(verify(game, connect(game, 1001), 0).fingerprint());
    }

    @Test
    void theAnswerToAChallengeWrapsAt32Bits() {
        assertThat(ConnectRequest.response(0xFFFFFFFF)).isEqualTo(hex("04000000 00000000"));
    }

    @Test
    void theServerKeyDependsOnTheSecretAndTheGame() {
        assertThat(Keys.serverKey(new byte[32], ""))
                .hasSize(16)
                .isEqualTo(Keys.serverKey(new byte[32], ""))
                .isNotEqualTo(Keys.serverKey(SERVER_KEY, ""))
                .isNotEqualTo(Keys.serverKey(new byte[32], "red"));
    }
}
