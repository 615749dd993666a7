package org.nexq.internal.process;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where one server keeps its sockets, lanes, database and secret. Each kind of file has a subdirectory that only the
 * owner can enter, so they stay private even when the operator names a directory that has other uses.
 */
public final class StateDirectory {
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rwx------");

    /** A socket address holds 108 bytes on Linux and 104 on macOS, and the JDK keeps two of them for itself. */
    private static final int MAX_SOCKET_PATH_BYTES = 100;

    private final Path root;
    private @Nullable Path socketsAlias;

    private StateDirectory(Path root) {
        this.root = root.toAbsolutePath().normalize();
    }

    /** Names a directory without touching it, for commands that only talk to a running server. */
    public static StateDirectory at(Path root) {
        return new StateDirectory(root);
    }

    /** Makes the directory if it is missing. A new or empty one gets mode 0700. */
    public static StateDirectory create(Path root) {
        var directory = new StateDirectory(root);
        try {
            Files.createDirectories(directory.root);
            if (isEmpty(directory.root) && Files.isWritable(directory.root)) {
                restrictIfOwned(directory.root);
            }
        } catch (IOException e) {
            throw Failure.runtime("Cannot use " + directory.root + " as the state directory", e);
        }
        directory.subdirectory("sockets");
        return directory;
    }

    /** Returns the absolute path of the directory. */
    public Path root() {
        return root;
    }

    /** Whether a server has run here, or a store has been restored here. */
    public boolean exists() {
        return Stream.of("store", "secret", "generations").map(root::resolve).anyMatch(Files::exists);
    }

    /** Returns a subdirectory, made with mode 0700 if it is missing. */
    public Path subdirectory(String name) {
        Path path = root.resolve(name);
        try {
            return Files.createDirectories(path, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
        } catch (IOException e) {
            throw Failure.runtime("Cannot make the directory " + path, e);
        }
    }

    /** Returns the directory that holds one directory per lane, made if it is missing. */
    public Path lanes() {
        return subdirectory("lanes");
    }

    /** Returns the SQLite file. Its directory may not exist yet. */
    public Path database() {
        return root.resolve("store/nexq.db");
    }

    /** Returns where the embedded file server keeps a file. The name's first digits spread the files over directories. */
    public Path file(String game, String name) {
        return files().resolve(game).resolve(name.substring(0, 3)).resolve(name);
    }

    public Path files() {
        return root.resolve("files");
    }

    /** Returns the front's socket, by a path that is short enough to bind and connect to. Ask anew for each use. */
    public Path frontSocket() {
        return socket("front.sock");
    }

    /** Returns the socket of a generation's front, for as long as that waits to replace the serving one. */
    public Path standbySocket(int generation) {
        return socket("next-" + generation);
    }

    /** Returns the supervisor's socket, as {@link #frontSocket()} does the front's. */
    public Path controlSocket() {
        return socket("control.sock");
    }

    /**
     * Claims a role, such as "front", for this process until the lock is closed or the process ends. Its holder may
     * delete what an earlier holder left behind.
     *
     * @throws Failure if another process has the role
     */
    public RoleLock lock(String role) {
        return tryLock(role)
                .orElseThrow(() -> Failure.runtime(
                        "The state directory %s is in use by another %s (pid %s); stop it, or choose another with --dir."
                                .formatted(root, role, RoleLock.holder(lockFile(role)))));
    }

    /** As {@link #lock}, but it waits for a process that is about to give the role up. */
    public RoleLock awaitLock(String role) {
        Optional<RoleLock> lock = tryLock(role);
        while (lock.isEmpty()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
            lock = tryLock(role);
        }
        return lock.get();
    }

    /** As {@link #lock}, but empty if another process has the role. */
    public Optional<RoleLock> tryLock(String role) {
        return RoleLock.tryAcquire(lockFile(role));
    }

    /**
     * Returns the server secret: the bytes of {@code sharedFile} when a cluster names one, or else this directory's
     * own, which the first process to ask makes.
     */
    public byte[] serverSecret(@Nullable Path sharedFile) {
        return sharedFile != null ? ServerSecret.read(sharedFile) : ServerSecret.readOrCreate(root.resolve("secret"));
    }

    @Override
    public String toString() {
        return root.toString();
    }

    private Path lockFile(String role) {
        return subdirectory("locks").resolve(role);
    }

    private synchronized Path socket(String name) {
        Path sockets = root.resolve("sockets");
        Path direct = sockets.resolve(name);
        if (direct.toString().getBytes(StandardCharsets.UTF_8).length <= MAX_SOCKET_PATH_BYTES) {
            return direct;
        }
        // The limit is on the text of the address, not on where it leads. Cleaners of /tmp may take an old link away.
        Path alias = socketsAlias;
        if (alias == null || !Files.isSymbolicLink(alias)) {
            alias = shortLinkTo(sockets);
            socketsAlias = alias;
        }
        return alias.resolve(name);
    }

    private static Path shortLinkTo(Path target) {
        try {
            Path parent = Files.createTempDirectory(Path.of("/tmp"), "nexq-");
            parent.toFile().deleteOnExit();
            Path link = Files.createSymbolicLink(parent.resolve("sockets"), target);
            link.toFile().deleteOnExit();
            return link;
        } catch (IOException e) {
            throw Failure.runtime("The path " + target + " is too long for a socket, and /tmp takes no link to it", e);
        }
    }

    private static boolean isEmpty(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.findAny().isEmpty();
        }
    }

    /** A container's volume often belongs to another user, and a sticky directory such as /tmp to everyone. */
    private static void restrictIfOwned(Path directory) throws IOException {
        boolean sticky = ((Integer) Files.getAttribute(directory, "unix:mode") & 01000) != 0;
        if (!sticky && Files.getOwner(directory).getName().equals(System.getProperty("user.name"))) {
            Files.setPosixFilePermissions(directory, OWNER_ONLY);
        }
    }
}
