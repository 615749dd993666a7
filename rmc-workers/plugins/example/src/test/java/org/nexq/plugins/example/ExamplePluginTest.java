package org.nexq.plugins.example;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.nexq.plugins.example.Greeter.Greeting;
import org.nexq.testkit.TestServer;

class ExamplePluginTest {
    @RegisterExtension
    final TestServer server = TestServer.of(new ExamplePlugin());

    @Test
    void greetsAndCountsWhoIsOnline() {
        server.connect(1001);
        assertThat(server.connect(1000).call("Greet", "Ann").as(Greeting.class))
                .isEqualTo(new Greeting("Hello, Ann", 2));
    }
}
