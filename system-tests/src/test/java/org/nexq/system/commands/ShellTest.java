package org.nexq.system.commands;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.nexq.system.harness.Sandbox;
import org.nexq.system.harness.Tools;

/** The command as a shell meets it. */
class ShellTest {
    @Test
    void itRunsThroughASymlinkAndChecksWhatInitWrote() throws IOException {
        try (Sandbox sandbox = new Sandbox()) {
            Path link =
                    Files.createSymbolicLink(sandbox.directory().resolve("my nexq"), Sandbox.HOME.resolve("bin/nexq"));

            assertThat(sandbox.start(Map.of(), List.of(link.toString(), "--version"))
                            .succeeds()
                            .out())
                    .matches("nexq \\d+\\.\\d+\\.\\d+.* \\(Java .+\\)\n");
            sandbox.nexq("init", "--preset", "switch").succeeds();
            assertThat(sandbox.nexq("check").succeeds().out())
                    .isEqualTo("nexq.yaml is valid: 1 account; plugins: auth, secure.\n");
        }
    }

    @Test
    void bashCompletesCommandsAndOptions() {
        String script = """
                source <("$0" completion)
                for COMP_LINE in 'nexq sta' 'nexq run --wor'; do
                    COMP_WORDS=($COMP_LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                    _complete_nexq
                    echo "${COMPREPLY[*]}"
                done
                """;
        try (Sandbox sandbox = new Sandbox()) {
            List<String> line = List.of(
                    Tools.require("bash").toString(),
                    "-c",
                    script,
                    Sandbox.HOME.resolve("bin/nexq").toString());

            assertThat(sandbox.start(Map.of(), line).succeeds().out().lines()).containsExactly("status", "--workers");
        }
    }
}
