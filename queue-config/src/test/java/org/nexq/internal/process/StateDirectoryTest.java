package org.nexq.internal.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateDirectoryTest {
    @TempDir
    Path temp;

    @Test
    void aNewDirectoryAndItsSecretAreTheOwnersAlone() throws IOException {
        StateDirectory state = StateDirectory.create(temp.resolve("a/b"));

        assertThat(state.serverSecret(null)).hasSize(32);
        assertThat(mode(state.root())).isEqualTo("rwx------");
        assertThat(mode(state.root().resolve("secret"))).isEqualTo("rw-------");
    }

    @Test
    void aDirectoryWithOtherUsesKeepsItsModeAndGetsPrivateSubdirectories() throws IOException {
        Files.createFile(temp.resolve("index.html"));
        Files.setPosixFilePermissions(temp, PosixFilePermissions.fromString("rwxr-xr-x"));

        StateDirectory state = StateDirectory.create(temp);

        assertThat(mode(temp)).isEqualTo("rwxr-xr-x");
        assertThat(mode(state.lanes())).isEqualTo("rwx------");
        assertThat(mode(state.frontSocket().getParent())).isEqualTo("rwx------");
        assertThat(mode(state.subdirectory("store"))).isEqualTo("rwx------");
    }

    @Test
    void aFileInPlaceOfTheDirectoryIsNamed() throws IOException {
        Path file = Files.createFile(temp.resolve("run"));

        assertThatThrownBy(() -> StateDirectory.create(file))
                .isInstanceOf(Failure.class)
                .hasMessageStartingWith("Cannot use " + file + " as the state directory: a file is in the way");
    }

    @Test
    void thoseWhoStartTogetherAgreeOnOneSecret() throws Exception {
        StateDirectory state = StateDirectory.create(temp);

        CyclicBarrier start = new CyclicBarrier(16);
        Callable<String> starter = () -> {
            start.await();
            return HexFormat.of().formatHex(state.serverSecret(null));
        };
        ExecutorService threads = Executors.newCachedThreadPool();

        Set<String> secrets = new HashSet<>();
        try {
            for (Future<String> secret : threads.invokeAll(Collections.nCopies(start.getParties(), starter))) {
                secrets.add(secret.get());
            }
        } finally {
            threads.shutdown();
        }

        assertThat(secrets).hasSize(1);
    }

    @Test
    void aSharedSecretIsTakenWholeAndAShortOneIsRefused() throws IOException {
        StateDirectory state = StateDirectory.at(temp);
        Path file = Files.write(temp.resolve("shared"), new byte[40]);
        assertThat(state.serverSecret(file)).hasSize(40);

        Files.write(file, new byte[31]);
        assertThatThrownBy(() -> state.serverSecret(file)).hasMessageContaining("has 31 bytes, but needs at least 32");
    }

    @Test
    void aRoleHasOneHolderAtATime() {
        StateDirectory state = StateDirectory.create(temp);
        RoleLock lock = state.lock("front");

        assertThatThrownBy(() -> state.lock("front"))
                .hasMessageContaining("in use by another front (pid "
                        + ProcessHandle.current().pid() + ")");
        lock.close();
        assertThat(state.tryLock("front")).isPresent().get().satisfies(RoleLock::close);
    }

    @Test
    void socketsWorkInADirectoryWhosePathIsTooLongForOne() throws IOException {
        Path deep = temp.resolve("d".repeat(200));
        try (ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            listener.bind(UnixDomainSocketAddress.of(StateDirectory.create(deep).frontSocket()));

            try (SocketChannel client = SocketChannel.open(
                    UnixDomainSocketAddress.of(StateDirectory.at(deep).frontSocket()))) {
                assertThat(client.isConnected()).isTrue();
            }
            assertThat(deep.resolve("sockets/front.sock")).exists();
        }
    }

    private static String mode(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
