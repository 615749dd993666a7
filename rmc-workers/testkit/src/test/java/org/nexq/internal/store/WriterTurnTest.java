package org.nexq.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(value = OS.LINUX, disabledReason = "reads /proc/locks")
class WriterTurnTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** Holds the first file's turn until its input ends, while another thread waits for the second's. */
    public static void main(String[] files) throws Exception {
        WriterTurn.on(Path.of(files[0])).take(PATIENCE);
        new Thread(takeAndRelease(Path.of(files[1]))).start();
        System.in.readAllBytes();
        WriterTurn.on(Path.of(files[0])).release();
    }

    @Test
    void twoProcessesThatEachWaitForTheOthersGameBothGetTheirTurn(@TempDir Path directory) throws Exception {
        Path red = directory.resolve("red");
        Path blue = directory.resolve("blue");
        WriterTurn.on(blue).take(PATIENCE);
        Process other = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-cp",
                        System.getProperty("java.class.path"),
                        WriterTurnTest.class.getName(),
                        red.toString(),
                        blue.toString())
                .start();
        try {
            await().atMost(PATIENCE).until(() -> waitsForATurn(other.pid()));
            try (FileChannel plain = FileChannel.open(red, StandardOpenOption.WRITE)) {
                assertThatIOException().as("the kernel sees a deadlock").isThrownBy(plain::lock);
            }

            FutureTask<Void> turn = takeAndRelease(red);
            Thread writer = new Thread(turn);
            writer.start();
            await().atMost(PATIENCE).until(() -> turn.isDone() || writer.getState() == Thread.State.TIMED_WAITING);
            other.getOutputStream().close();
            turn.get();
            WriterTurn.on(blue).release();
            assertThat(other.waitFor()).isZero();
        } finally {
            other.destroyForcibly();
        }
    }

    private static FutureTask<Void> takeAndRelease(Path file) {
        return new FutureTask<>(() -> {
            WriterTurn.on(file).take(PATIENCE);
            WriterTurn.on(file).release();
            return null;
        });
    }

    static boolean waitsForATurn(long pid) throws IOException {
        return Pattern.compile("-> POSIX +ADVISORY +WRITE " + pid + " ")
                .matcher(Files.readString(Path.of("/proc/locks")))
                .find();
    }
}
