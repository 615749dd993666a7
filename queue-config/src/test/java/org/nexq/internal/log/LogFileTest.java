package org.nexq.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.LogConfig;
import org.nexq.internal.process.Failure;

class LogFileTest {
    private final LogConfig config =
            Config.of("log.file-size=1KiB", "log.old-files=2").log();

    @Test
    void rollsBySizeAndKeepsOnlySoManyFiles(@TempDir Path temporary) throws IOException {
        Path directory = temporary.resolve("100% (odd) logs");
        LogFile file = new LogFile(directory.resolve("nexq.log"), config);

        for (int i = 0; i < 100; i++) {
            file.write("%099d\n".formatted(i).getBytes(UTF_8));
        }

        try (Stream<Path> files = Files.list(directory)) {
            assertThat(files.map(path -> path.getFileName().toString()))
                    .containsExactlyInAnyOrder("nexq.log", "nexq.log.1", "nexq.log.2");
        }
        assertThat(Files.readString(directory.resolve("nexq.log")))
                .hasSizeLessThan(1200)
                .endsWith("099\n");
    }

    @Test
    void aFailureIsToldOnceAndWritingResumesAfterIt(@TempDir Path directory) throws IOException {
        LogFile file = new LogFile(directory.resolve("nexq.log"), config);
        Path obstacle = Files.createDirectories(directory.resolve("nexq.log.1/full"));
        file.write(new byte[1024]);

        assertThat(file.write(new byte[1]))
                .hasValueSatisfying(sentence -> assertThat(sentence).startsWith("Cannot write"));
        assertThat(file.write(new byte[1])).isEmpty();
        Files.delete(obstacle);
        file.write("again".getBytes(UTF_8));

        assertThat(directory.resolve("nexq.log")).hasContent("again");
    }

    @Test
    void aFileThatCannotBeWrittenIsNamed(@TempDir Path directory) {
        assertThatThrownBy(() -> new LogFile(directory, config))
                .isInstanceOf(Failure.class)
                .hasMessageStartingWith("Cannot write log.file " + directory);
    }
}
