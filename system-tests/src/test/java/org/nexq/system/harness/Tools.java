package org.nexq.system.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** What some tests need from the machine. */
public final class Tools {
    private Tools() {}

    /** The first of these programs that is on the PATH. Without one the test is skipped, or fails under CI. */
    public static Path require(String... names) {
        Optional<Path> found = Stream.of(names)
                .flatMap(name -> Stream.of(
                                (System.getenv("PATH") + File.pathSeparator + "/usr/sbin").split(File.pathSeparator))
                        .map(directory -> Path.of(directory, name)))
                .filter(Files::isExecutable)
                .findFirst();
        requireThat(found.isPresent(), names[0] + " is not installed");
        return found.orElseThrow();
    }

    /** Skips the test, saying why, or fails it under {@code CI=true}. */
    public static void requireThat(boolean available, String otherwise) {
        if (!available) {
            assertThat(System.getenv("CI"))
                    .as("nothing is skipped under CI, but " + otherwise)
                    .isNotEqualTo("true");
            System.err.println("SKIPPED: " + otherwise);
        }
        assumeTrue(available, otherwise);
    }
}
