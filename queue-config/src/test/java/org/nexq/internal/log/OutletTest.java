package org.nexq.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class OutletTest {
    private final List<Entry> written = Collections.synchronizedList(new ArrayList<>());

    @Test
    void aStuckTerminalCostsEntriesButNeverAWait() {
        CompletableFuture<Void> stuck = new CompletableFuture<>();
        CompletableFuture<Void> freed = new CompletableFuture<>();
        Outlet outlet = new Outlet(entry -> {
            stuck.complete(null);
            freed.join();
            written.add(entry);
        });
        outlet.start();
        outlet.accept(Entry.of(Level.INFO, "a", "first"), "first");
        stuck.join();

        for (int i = 0; i < Outlet.CAPACITY + 500; i++) {
            outlet.accept(Entry.of(Level.INFO, "a", "line " + i), "line {}");
        }
        freed.complete(null);
        outlet.flush(Duration.ofMinutes(1));

        assertThat(written)
                .hasSize(Outlet.CAPACITY + 2)
                .anyMatch(entry -> entry.message().startsWith("Dropped 500 log entries"));
    }

    @Test
    void aFlushWritesTheCountsThatAreNotYetDue() {
        Outlet outlet = new Outlet(written::add);
        outlet.start();

        for (int i = 0; i < 10_000; i++) {
            outlet.accept(Entry.of(Level.ERROR, "a", "boom"), "boom");
        }
        outlet.flush(Duration.ofMinutes(1));

        assertThat(written.get(0).repeats()).isZero();
        assertThat(written.stream().mapToLong(Entry::repeats).sum()).isEqualTo(9999);
    }
}
