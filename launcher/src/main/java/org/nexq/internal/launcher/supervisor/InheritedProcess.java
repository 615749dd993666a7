package org.nexq.internal.launcher.supervisor;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.Threads;

/** A child that this process started before it became a supervisor of another installation. */
final class InheritedProcess extends Process {
    /** A child, and this process's ends of its standard input and output. */
    record Pipes(long pid, int input, int output) {}

    private final long pid;
    private final Optional<ProcessHandle> handle;
    private final InputStream output;
    private final CompletableFuture<Integer> exit = new CompletableFuture<>();

    InheritedProcess(Pipes pipes) throws IOException {
        pid = pipes.pid();
        handle = ProcessHandle.of(pid);
        output = new FileInputStream("/proc/self/fd/" + pipes.output());
        Posix.LIBC.close(pipes.output());
        Threads.startDaemon("exit-" + pid, () -> {
            int[] status = {Failure.RUNTIME << 8};
            while (Posix.LIBC.waitpid((int) pid, status, 0) < 0
                    && handle.filter(ProcessHandle::isAlive).isPresent()) {
                // A signal has interrupted the wait.
            }
            Posix.LIBC.close(pipes.input());
            int signal = status[0] & 0x7F;
            exit.complete(signal == 0 ? status[0] >> 8 : 128 + signal);
        });
    }

    @Override
    public long pid() {
        return pid;
    }

    @Override
    public InputStream getInputStream() {
        return output;
    }

    @Override
    public InputStream getErrorStream() {
        return InputStream.nullInputStream();
    }

    @Override
    public OutputStream getOutputStream() {
        return OutputStream.nullOutputStream();
    }

    @Override
    public CompletableFuture<Process> onExit() {
        return exit.thenApply(code -> this);
    }

    @Override
    public int waitFor() {
        return exit.join();
    }

    @Override
    public int exitValue() {
        if (!exit.isDone()) {
            throw new IllegalThreadStateException();
        }
        return exit.join();
    }

    @Override
    public void destroy() {
        handle.ifPresent(ProcessHandle::destroy);
    }
}
