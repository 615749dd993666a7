package org.nexq.internal.launcher.process;

import java.nio.file.Path;
import org.nexq.internal.process.Failure;

/** The unpacked distribution that this process runs from. */
public final class Installation {
    private Installation() {}

    /** Returns the path by which the start script was run, with no link followed. */
    public static Path command() {
        return Path.of(System.getProperty("nexq.command", "bin/nexq"));
    }

    public static Path stockPlugins() {
        return home().resolve("stock");
    }

    /** Returns where the start script looks for a class data sharing archive for this Java and these jars. */
    public static Path classArchive() {
        return home().resolve("lib").resolve(System.getProperty("nexq.classes", "classes-none.jsa"));
    }

    public static Path home() {
        String home = System.getProperty("nexq.home");
        if (home == null) {
            throw Failure.usage("The property nexq.home is not set; start NexQ with bin/nexq.");
        }
        return Path.of(home);
    }
}
