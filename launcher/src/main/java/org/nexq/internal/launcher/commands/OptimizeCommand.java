package org.nexq.internal.launcher.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.nexq.internal.launcher.options.DirOption;
import org.nexq.internal.launcher.process.Installation;
import org.nexq.internal.launcher.process.Snapshot;
import org.nexq.internal.process.Failure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/**
 * Makes a class data sharing archive. A throw-away server lists the classes that it loads, and the JVM writes them out
 * parsed and verified. All processes then map that one file, which saves each of them the work and the memory.
 */
@Command(
        name = "optimize",
        description = {
            "Make every process start faster and use less memory, by class data sharing.",
            "Run it after installing NexQ or updating Java, as a user who may write to the installation."
        })
public final class OptimizeCommand implements Callable<Integer> {
    @Mixin
    DirOption dir = new DirOption();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path archive = Installation.classArchive();
        if (!Files.isWritable(archive.resolveSibling(""))) {
            throw Failure.runtime(
                    "Cannot write to " + archive.getParent() + "; run this as the user who installed NexQ.");
        }
        Path scratch = Files.createTempDirectory("nexq-optimize");
        try {
            deleteOldArchives(archive);
            train(scratch);
            Path list = Files.write(scratch.resolve("classes"), classesLoaded(scratch));
            Path draft = archive.resolveSibling(archive.getFileName() + ".part");
            finish(nexq(scratch, "--dump-classes", list.toString(), draft.toString())
                    .start());
            Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("r--r--r--"));
            Files.move(draft, archive, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Snapshot.delete(scratch);
        }
        System.out.println("Wrote " + archive + ".");
        return 0;
    }

    private static void deleteOldArchives(Path archive) throws IOException {
        try (DirectoryStream<Path> old = Files.newDirectoryStream(archive.resolveSibling(""), "classes-*.jsa*")) {
            for (Path file : old) {
                Files.delete(file);
            }
        }
    }

    private static void train(Path scratch) throws IOException, InterruptedException {
        List<String> run = new ArrayList<>(List.of("run", "--workers=1", "--set=plugins=[auth, secure, ranking]"));
        run.addAll(freePorts());
        Files.writeString(scratch.resolve("nexq.yaml"), "game: {preset: wiiu}\n");
        Process server = nexq(scratch, run.toArray(String[]::new)).start();
        try {
            awaitReady(server);
            finish(nexq(scratch, "status").start());
        } finally {
            server.toHandle().destroy();
            server.waitFor();
        }
    }

    private static List<String> freePorts() throws IOException {
        var anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        try (var auth = new DatagramSocket(anyPort);
                var secure = new DatagramSocket(anyPort);
                var admin = new ServerSocket(0, 1, anyPort.getAddress())) {
            return List.of(
                    "--set=listen.auth-port=" + auth.getLocalPort(),
                    "--set=listen.secure-port=" + secure.getLocalPort(),
                    "--set=listen.admin-port=" + admin.getLocalPort());
        }
    }

    /** Newer JVMs number their entries, which would clash, and list the plugins' classes, which change. */
    private static Set<String> classesLoaded(Path scratch) throws IOException {
        Set<String> entries = new LinkedHashSet<>();
        try (DirectoryStream<Path> lists = Files.newDirectoryStream(scratch, "*.classlist")) {
            for (Path list : lists) {
                Files.readAllLines(list).stream()
                        .filter(line -> !line.startsWith("#") && !line.contains(" source: "))
                        .forEach(line -> entries.add(line.replaceFirst(" id: \\d+$", "")));
            }
        }
        return entries;
    }

    private static ProcessBuilder nexq(Path scratch, String... arguments) {
        var builder = new ProcessBuilder(Installation.script().toString());
        builder.command().addAll(List.of(arguments));
        builder.environment().remove("NEXQ_DIR");
        builder.environment().put("NEXQ_OPTS", "-XX:DumpLoadedClassList=%p.classlist -XX:TieredStopAtLevel=1");
        return builder.directory(scratch.toFile()).redirectErrorStream(true);
    }

    private static void awaitReady(Process server) throws IOException {
        BufferedReader output = server.inputReader(UTF_8);
        String last = "";
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.startsWith("ready")) {
                return;
            }
            last = line;
        }
        throw Failure.runtime("The trial server did not start: " + last);
    }

    private static void finish(Process process) throws IOException, InterruptedException {
        String last = process.inputReader(UTF_8).lines().reduce("", (earlier, later) -> later);
        if (process.waitFor() != 0) {
            throw Failure.runtime("Cannot make the class archive: " + last);
        }
    }
}
