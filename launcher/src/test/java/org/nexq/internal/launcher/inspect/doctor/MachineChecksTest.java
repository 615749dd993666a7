package org.nexq.internal.launcher.inspect.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.nexq.internal.config.Config;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.status.FrontStatus;

class MachineChecksTest {
    @Test
    void gamesOnLoopbackShareOneFinding() {
        Config config = Config.of(
                "games.blue.listen.auth-port=7000",
                "games.red.listen.auth-port=7010",
                "games.red.listen.secure-port=7011");
        var status = new FrontStatus(
                null, List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), null);

        assertThat(new MachineChecks(config, config.hosted(), StateDirectory.at(Path.of("run")), status).ports())
                .extracting(Finding::cause)
                .containsExactly("Only this machine can reach blue, red, since they listen on 127.0.0.1.");
    }
}
