package org.nexq.system.plugins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.nexq.system.plugins.OwnRegisterExPlugin.EVENTS;
import static org.nexq.system.plugins.OwnRegisterExPlugin.PROTOCOL;
import static org.nexq.system.plugins.OwnRegisterExPlugin.REGISTER_EX;

import org.junit.jupiter.api.Test;
import org.nexq.client.NexClient;
import org.nexq.internal.control.ControlRequest;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;
import org.nexq.system.harness.PluginJar;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Waiting;

/** Plain Login beside a validator, as a user's own plugin sees it. */
class TokenDueTest {
    @Test
    void pluginsHearOfAPlayerOnlyOnceRegisterExHasShownTheirToken() {
        try (RealServer server = RealServer.builder()
                .plugins("auth")
                .set("settings.auth.plain-login=true")
                .plugin("own", PluginJar.of(OwnRegisterExPlugin.class))
                .start()) {
            try (NexClient impostor = server.login(0)) {
                show(impostor, 10_001);
                assertThatThrownBy(() -> events(impostor)).hasMessageContaining("ValidationFailed");
                assertThat(server.status().front().online()).isZero();
                assertThat(server.ask(new ControlRequest.Kick(null, 10_000L, null), Integer.class))
                        .isOne();
                Waiting.untilDisconnected(impostor);
            }

            try (NexClient first = server.login(1)) {
                show(first, 10_001);
                assertThat(events(first)).isEqualTo("+10001");

                // This login disconnects the first, and its own ticket must outlive that.
                try (NexClient second = server.login(1)) {
                    Waiting.untilDisconnected(first);
                    show(second, 10_001);
                    Waiting.until(
                            "the close event has run", () -> events(second).contains("-10001"));
                    assertThat(events(second).split(" ")).containsExactlyInAnyOrder("+10001", "-10001", "+10001");
                }
            }
        }
    }

    private static void show(NexClient client, long token) {
        client.call(
                PROTOCOL,
                REGISTER_EX,
                new NexWriter(client.encoding()).string(Long.toString(token)).toByteArray());
    }

    private static String events(NexClient client) {
        return new NexReader(client.call(PROTOCOL, EVENTS, new byte[0]), client.encoding()).string();
    }
}
