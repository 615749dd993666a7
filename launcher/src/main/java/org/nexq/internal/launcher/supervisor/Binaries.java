package org.nexq.internal.launcher.supervisor;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.nexq.internal.process.Failure;

/**
 * The installation that a generation runs from, as it was when the generation began.
 *
 * @param command its start script as the operator named it, perhaps through links that later lead elsewhere
 * @param script where those led
 * @param jars tells whether an upgrade has since replaced its files
 */
record Binaries(Path command, Path script, List<String> jars) {
    static Binaries at(Path command) {
        try {
            Path script = command.toRealPath();
            List<String> jars = new ArrayList<>();
            try (DirectoryStream<Path> own = Files.newDirectoryStream(script.resolveSibling("../lib"), "nexq-*.jar")) {
                for (Path jar : own) {
                    jars.add(Files.readAttributes(jar, "unix:ino,size,ctime").toString());
                }
            }
            return new Binaries(command, script, jars.stream().sorted().toList());
        } catch (IOException e) {
            throw Failure.runtime("Cannot use the installation of " + command, e);
        }
    }

    boolean isSameAs(Binaries other) {
        return script.equals(other.script) && jars.equals(other.jars);
    }
}
