package org.nexq.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.nexq.api.store.Migration;

/** Another process on the same database, which does as its standard input says. */
final class Contender {
    static final int COUNTS = 200;

    private final Process process;
    private final BufferedReader output;

    Contender(String url) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        process = new ProcessBuilder(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        classPath,
                        getClass().getName(),
                        url)
                .redirectErrorStream(true)
                .start();
        output = process.inputReader(UTF_8);
    }

    void tell(String command) {
        new PrintStream(process.getOutputStream(), true, UTF_8).println(command);
    }

    void expect(String answer) {
        StringBuilder seen = new StringBuilder();
        assertThat(output.lines().peek(line -> seen.append(line).append('\n')).anyMatch(answer::equals))
                .withFailMessage(seen::toString)
                .isTrue();
    }

    void close() {
        process.destroyForcibly().onExit().join();
    }

    public static void main(String[] arguments) throws IOException {
        Store store = new Store(arguments[0], Path.of("unused"), 4, Duration.ofSeconds(30));
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String command = commands.readLine(); command != null; command = commands.readLine()) {
            store.migrate(
                    "counter",
                    List.of(Migration.of(1, "CREATE TABLE counter (n INTEGER); INSERT INTO counter VALUES (0)")));
            if (command.equals("hold")) {
                increment(store);
                System.out.println("holding");
            } else {
                IntStream.range(0, COUNTS)
                        .parallel()
                        .forEach(i -> increment(store).commit());
                System.out.println("counted");
            }
        }
    }

    private static Transaction increment(Store store) {
        Transaction transaction = store.transaction();
        transaction.lock("counter");
        int n = transaction.query("SELECT n FROM counter").one(int.class);
        transaction.update("UPDATE counter SET n = ?", n + 1);
        return transaction;
    }
}
