package org.nexq.system.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A plugin jar made of classes that were compiled with the tests. */
public final class PluginJar {
    private final Map<String, byte[]> entries = new TreeMap<>();

    private PluginJar() {}

    /** Each class comes with those nested in it. The first is the {@code Plugin}. */
    public static PluginJar of(Class<?> plugin, Class<?>... others) {
        PluginJar jar = new PluginJar().with("META-INF/services/org.nexq.api.Plugin", plugin.getName() + "\n");
        Stream.concat(Stream.of(plugin), Stream.of(others)).forEach(jar::add);
        return jar;
    }

    /** Adds a resource, such as a migration. */
    public PluginJar with(String name, String text) {
        entries.put(name, text.getBytes(UTF_8));
        return this;
    }

    /** Replaces the file in one step, as a deployment should. */
    public Path writeTo(Path file) {
        try {
            Files.createDirectories(file.getParent());
            Path draft = file.resolveSibling(file.getFileName() + ".part");
            try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(draft))) {
                for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                    zip.putNextEntry(new ZipEntry(entry.getKey()));
                    zip.write(entry.getValue());
                }
            }
            return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void add(Class<?> type) {
        Path root = Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
        String stem = type.getName().replace('.', '/');
        try (Stream<Path> files = Files.list(root.resolve(stem).getParent())) {
            for (Path file : files.toList()) {
                String name = root.relativize(file).toString();
                if (name.equals(stem + ".class") || name.startsWith(stem + "$")) {
                    entries.put(name, Files.readAllBytes(file));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
