package org.nexq.internal.front.transport.net;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.process.Threads;
import org.nexq.internal.transfer.Transfer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the sockets of the embedded file server share. They have threads of their own, so neither a transfer nor a slow
 * disk holds up a call.
 */
final class FileServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FileServer.class);
    private static final int MAX_TRANSFERS_PER_PLAYER = 16;
    private static final int SYNC_THREADS = 4;

    final StateDirectory directory;
    final byte[] serverSecret;
    final EventLoopGroup threads;

    /** Waits for uploads to reach the disk. */
    final ExecutorService syncer = Executors.newFixedThreadPool(SYNC_THREADS, Threads.daemons("file-sync"));

    private final long minFreeBytes;
    private final Map<Long, Integer> transfersByPid = new HashMap<>();
    private final Set<String> uploads = new HashSet<>();
    private final List<TcpListeners> listeners = new ArrayList<>();
    private long reservedBytes;
    private boolean diskFault;

    FileServer(
            IoTransport transport, int threadCount, StateDirectory directory, byte[] serverSecret, long minFreeBytes) {
        this.directory = directory;
        this.serverSecret = serverSecret;
        this.minFreeBytes = minFreeBytes;
        threads = new MultiThreadIoEventLoopGroup(
                threadCount, new DefaultThreadFactory("files", true), transport.ioHandlers());
    }

    void add(TcpListeners port) {
        listeners.add(port);
    }

    void stopAccepting() {
        listeners.forEach(TcpListeners::stopAccepting);
    }

    boolean isIdle() {
        return listeners.stream().allMatch(port -> port.openSockets() == 0);
    }

    Path path(Transfer transfer) {
        return directory.file(transfer.game(), transfer.name());
    }

    /** Counts a transfer until {@link #end}. */
    synchronized void begin(Transfer transfer) throws FileRefusal {
        if (transfersByPid.getOrDefault(transfer.pid(), 0) >= MAX_TRANSFERS_PER_PLAYER) {
            throw FileRefusal.tooMany(MAX_TRANSFERS_PER_PLAYER);
        }
        if (transfer.isUpload()) {
            if (uploads.contains(transfer.name()) || Files.exists(path(transfer))) {
                throw FileRefusal.spent();
            } else if (directory.subdirectory("files").toFile().getUsableSpace() - reservedBytes - transfer.size()
                    < minFreeBytes) {
                throw onDiskFault("it would leave less than store.min-free-disk");
            }
            uploads.add(transfer.name());
            reservedBytes += transfer.size();
        }
        transfersByPid.merge(transfer.pid(), 1, Integer::sum);
    }

    synchronized void end(Transfer transfer) {
        transfersByPid.computeIfPresent(transfer.pid(), (pid, count) -> count == 1 ? null : count - 1);
        if (transfer.isUpload()) {
            uploads.remove(transfer.name());
            reservedBytes -= transfer.size();
        }
    }

    /** Logs the first fault of a series. */
    synchronized FileRefusal onDiskFault(String reason) {
        if (!diskFault) {
            LOG.error("Cannot store an upload in {}/files: {}.", directory, reason);
        }
        diskFault = true;
        return FileRefusal.diskFull();
    }

    synchronized void onStored() {
        diskFault = false;
    }

    @Override
    public void close() {
        threads.shutdownGracefully(0, 2, TimeUnit.SECONDS).awaitUninterruptibly();
        Threads.finish(syncer, Duration.ofSeconds(2));
    }
}
