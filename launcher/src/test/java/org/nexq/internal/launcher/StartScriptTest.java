package org.nexq.internal.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The flags that {@code bin/nexq} gives to Java, which here is a script that prints them. */
class StartScriptTest {
    @TempDir
    Path javaHome;

    @ParameterizedTest
    @ValueSource(
            strings = {"--debug 5005", "--debug=5005", "--debug=5005 --dir run", "--dir=run --debug 5005 --set a=b"})
    void devOpensOneDebugPortHoweverTheOptionIsWritten(String options) throws IOException {
        Path java = Files.createDirectory(javaHome.resolve("bin")).resolve("java");
        assertThat(Files.writeString(java, "#!/bin/sh\nprintf '%s\\n' \"$@\"\n")
                        .toFile()
                        .setExecutable(true))
                .isTrue();
        var builder = new ProcessBuilder(("sh src/dist/bin/nexq dev " + options).split(" "));
        builder.environment().putAll(Map.of("JAVA_HOME", javaHome.toString(), "NEXQ_OPTIMIZE", "false"));

        String flags = new String(builder.start().getInputStream().readAllBytes(), UTF_8);

        assertThat(flags.lines().filter(flag -> flag.startsWith("-agentlib:jdwp")))
                .singleElement()
                .asString()
                .endsWith("address=127.0.0.1:5005");
    }
}
