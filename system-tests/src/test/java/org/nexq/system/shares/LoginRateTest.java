package org.nexq.system.shares;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.nexq.client.NexClient;
import org.nexq.model.NexWriter;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Waiting;

@Execution(ExecutionMode.CONCURRENT)
class LoginRateTest {
    /** Cemu hangs on an error at login for as long as the connection lives. */
    @Test
    void aLoginOverTheRateGetsItsErrorAndThenADisconnect() {
        try (RealServer server =
                        RealServer.builder().set("limits.exempt-loopback=false").start();
                NexClient client = server.connector().connect()) {
            byte[] name = new NexWriter(client.encoding())
                    .string(RealServer.account(0).name())
                    .toByteArray();
            for (int i = 0; i < server.config().limits().loginsPerMinute(); i++) {
                client.call(10, 1, name);
            }

            assertThatThrownBy(() -> client.call(10, 1, name)).hasMessageContaining("RendezVous::LimitExceeded");
            Waiting.untilDisconnected(client);
        }
    }
}
