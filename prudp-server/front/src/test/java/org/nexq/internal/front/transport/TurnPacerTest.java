package org.nexq.internal.front.transport;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TurnPacerTest {
    private static final long WINDOW_NS = 20_000_000;

    private final TurnPacer pacer = new TurnPacer();

    @Test
    void manyCallersStartThePacingAndTheirAbsenceEndsIt() {
        for (int caller = 0; caller < 50; caller++) {
            pacer.onCall(0);
        }
        pacer.onTurn(WINDOW_NS);
        assertThat(pacer.isPacing()).isTrue();
        assertThat(pacer.pauseNs(WINDOW_NS + 100_000)).isBetween(1L, 1_000_000L);

        pacer.onTurn(2 * WINDOW_NS);
        assertThat(pacer.isPacing()).isFalse();
    }

    @Test
    void oneBusyCallerIsNeverPaced() {
        int window = 0;
        for (int call = 0; call < 1000; call++) {
            window = pacer.onCall(window);
        }
        pacer.onTurn(WINDOW_NS);

        assertThat(pacer.isPacing()).isFalse();
    }
}
