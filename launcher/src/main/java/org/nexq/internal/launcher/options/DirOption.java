package org.nexq.internal.launcher.options;

import java.nio.file.Path;
import org.nexq.internal.process.StateDirectory;
import picocli.CommandLine.Option;

/** {@code --dir}, which every command takes. */
public final class DirOption {
    @Option(
            names = "--dir",
            paramLabel = "DIR",
            defaultValue = "${env:NEXQ_DIR:-run}",
            description = "The state directory (default: $NEXQ_DIR, or ./run).")
    Path path = Path.of("run");

    /** Returns the directory of a server that may be running, and touches nothing. */
    public StateDirectory existing() {
        return StateDirectory.at(path);
    }

    /** Returns the directory, made if it is missing. */
    public StateDirectory create() {
        return StateDirectory.create(path);
    }
}
