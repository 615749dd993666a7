package org.nexq.plugins.matchmaking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Method;
import org.nexq.api.Plugin;
import org.nexq.api.Protocol;
import org.nexq.api.Setup;
import org.nexq.testkit.TestServer;
import org.nexq.testsupport.TemporaryPostgres;

/** What a plugin's partitioned method holds in the database, which is all that other nodes see of it. */
class PartitionLockTest {
    @TempDir
    Path directory;

    @Protocol(id = 200, partitioned = true)
    record Service(Context context) {
        @Method(1)
        long plain(Call call) {
            context.enterPartition(1);
            return locks(call);
        }

        @Method(2)
        long afterAFailedPart(Call call) {
            try {
                context.atomically(() -> {
                    context.enterPartition(1);
                    throw new IllegalStateException("fails alone");
                });
            } catch (IllegalStateException expected) {
                context.enterPartition(1);
            }
            return locks(call);
        }

        private static long locks(Call call) {
            return call.sql()
                    .query("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()")
                    .one(long.class);
        }
    }

    private record Serving(String name, boolean inGroup) implements Plugin {
        @Override
        public void setup(Setup setup) {
            (inGroup ? setup.serialGroup("things") : setup).serve(new Service(setup.context()));
        }
    }

    @Test
    void aPartitionOutlastsAFailedPartThatEnteredIt() throws IOException {
        Path secret = Files.write(directory.resolve("secret"), new byte[64]);
        // The test kit connects to no NATS.
        try (TestServer server = TestServer.of(new Serving("things", true))
                .set("store.url", TemporaryPostgres.shared().newDatabase())
                .set("cluster.node", "a")
                .set("cluster.nats", "nats://nats.invalid:4222")
                .set("cluster.secret-file", secret.toString())) {
            assertThat(server.connect(1).call(200, 1).as(Long.class))
                    .as("plain")
                    .isEqualTo(2);
            assertThat(server.connect(2).call(200, 2).as(Long.class))
                    .as("after a failed part")
                    .isPositive();
        }
    }

    @Test
    void aPartitionedServiceOutsideASerialGroupIsRefused() {
        try (TestServer server = TestServer.of(new Serving("things", false))) {
            assertThatThrownBy(server::start).hasMessageContaining("serial group");
        }
    }
}
