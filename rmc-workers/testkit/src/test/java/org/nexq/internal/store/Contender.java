package org.nexq.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.nexq.api.store.Migration;
import org.nexq.api.store.StoreException;

/** Another process on the same database, which does as its standard input says. */
final class Contender {
    static final int COUNTS = 200;
    static final List<Migration> COUNTER =
            List.of(Migration.of(1, "CREATE TABLE counter (n INTEGER); INSERT INTO counter VALUES (0)"));

    private final Process process;
    private final BufferedReader output;

    /** {@code wrapper} is a program, such as strace, that starts the JVM. */
    Contender(String url, String... wrapper) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        List<String> line = new ArrayList<>(List.of(wrapper));
        line.addAll(List.of(
                java, "-XX:TieredStopAtLevel=1", "-cp", classPath, getClass().getName(), url));
        process = new ProcessBuilder(line).redirectErrorStream(true).start();
        output = process.inputReader(UTF_8);
    }

    long pid() {
        return process.pid();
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

    /** Lets it end by itself. */
    void finish() throws IOException {
        process.getOutputStream().close();
        process.onExit().join();
    }

    void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }

    public static void main(String[] arguments) throws IOException {
        Store store = new Store(arguments[0], Path.of("unused"), 4, Duration.ofSeconds(30));
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        boolean migrated = false;
        for (String command = commands.readLine(); command != null; command = commands.readLine()) {
            if (!migrated) {
                store.migrate("counter", COUNTER);
                migrated = true;
            }
            try {
                System.out.println(run(command, store));
            } catch (StoreException e) {
                System.out.println(e.isUnavailable() ? "unavailable" : e.toString());
            }
        }
    }

    private static String run(String command, Store store) {
        switch (command) {
            case "hold" -> {
                increment(store);
                return "holding";
            }
            case "write" -> {
                increment(store).commit();
                return "written";
            }
            case "lock" -> {
                Transaction transaction = store.transaction();
                transaction.lock("counter");
                transaction.commit();
                return "locked";
            }
            default -> {
                ExecutorService threads = Executors.newFixedThreadPool(4);
                IntStream.range(0, COUNTS)
                        .mapToObj(i -> CompletableFuture.runAsync(
                                () -> increment(store).commit(), threads))
                        .toList()
                        .forEach(CompletableFuture::join);
                threads.shutdown();
                return "counted";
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
