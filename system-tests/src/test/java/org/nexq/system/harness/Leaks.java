package org.nexq.system.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.nexq.internal.status.FrontStatus;

/** Netty logs a leaked buffer only after a collection and a later allocation, which a short test may never see. */
public final class Leaks {
    private static final Path JCMD = Path.of(System.getProperty("java.home"), "bin", "jcmd");

    private Leaks() {}

    /** Causes a collection and an allocation in the server's front, if it has one that answers. */
    public static void provokeReports(RealServer server) {
        try {
            FrontStatus status = server.status();
            Process collection = new ProcessBuilder(
                            JCMD.toString(),
                            "-J-XX:TieredStopAtLevel=1",
                            "-J-XX:+UseSerialGC",
                            Long.toString(status.front().pid()),
                            "GC.run")
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            collection
                    .onExit()
                    .completeOnTimeout(collection, Waiting.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .join()
                    .destroyForcibly();
            server.status();
        } catch (UncheckedIOException noFront) {
            // The test has stopped it.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
