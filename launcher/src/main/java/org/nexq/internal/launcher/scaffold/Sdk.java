package org.nexq.internal.launcher.scaffold;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.nexq.internal.process.FileTrees;

/**
 * The jars of this installation that a plugin builds against, laid out as a Maven repository inside its project. Their
 * libraries come from Maven Central, in the versions that the installation ships.
 *
 * <p>The version ends in a hash of the jars: Maven keeps what it has once fetched, and would otherwise serve one
 * build's jars to the projects of another.
 */
final class Sdk {
    private static final String GROUP = "org.nexq";
    private static final List<String> API_LIBRARIES = List.of("org.jspecify:jspecify", "org.slf4j:slf4j-api");
    /** What the test kit loads. It has no lanes, so it needs no Chronicle. */
    private static final List<String> TESTKIT_LIBRARIES = List.of(
            "com.fasterxml.jackson.core:jackson-databind",
            "org.yaml:snakeyaml",
            "ch.qos.logback:logback-classic",
            "com.zaxxer:HikariCP",
            "org.flywaydb:flyway-core",
            "org.flywaydb:flyway-database-postgresql",
            "org.xerial:sqlite-jdbc",
            "org.postgresql:postgresql");

    private final List<Artifact> artifacts;
    private final Path sources;
    private final String version;

    /** Has dependencies on our own artifacts by id, and on libraries as {@code group:id:version}. */
    private record Artifact(String id, Path jar, List<String> own, List<String> libraries) {}

    private Sdk(List<Artifact> artifacts, Path sources, String version) {
        this.sources = sources;
        this.artifacts = artifacts;
        this.version = version;
    }

    static Sdk of(Path home, String release) throws IOException {
        Path lib = home.resolve("lib");
        List<Artifact> artifacts = new ArrayList<>();
        for (String id : List.of("nexq-model", "nexq-queue-config", "nexq-router", "nexq-worker")) {
            artifacts.add(new Artifact(id, jarOf(lib, id), List.of(), List.of()));
        }
        artifacts.add(
                new Artifact("nexq-api", jarOf(lib, "nexq-api"), List.of("nexq-model"), versioned(lib, API_LIBRARIES)));
        artifacts.add(new Artifact(
                "nexq-testkit",
                jarOf(home.resolve("sdk"), "nexq-testkit"),
                List.of("nexq-api", "nexq-queue-config", "nexq-router", "nexq-worker"),
                versioned(lib, TESTKIT_LIBRARIES)));
        for (Path jar : jarsIn(home.resolve("stock"))) {
            artifacts.add(new Artifact("nexq-plugin-" + stem(jar), jar, List.of("nexq-api"), List.of()));
        }
        MessageDigest hash = sha1();
        for (Artifact artifact : artifacts) {
            hash.update(Files.readAllBytes(artifact.jar));
            hash.update(artifact.libraries.toString().getBytes(StandardCharsets.UTF_8));
        }
        return new Sdk(
                artifacts,
                home.resolve("sdk/sources"),
                release + "-" + HexFormat.of().formatHex(hash.digest(), 0, 4));
    }

    String version() {
        return version;
    }

    /** With the sources of the public types, so that an editor shows their documentation. */
    void publish(Path repository) throws IOException {
        for (Artifact artifact : artifacts) {
            Path directory = Files.createDirectories(repository
                    .resolve(GROUP.replace('.', '/'))
                    .resolve(artifact.id)
                    .resolve(version));
            String name = artifact.id + "-" + version;
            writeWithChecksum(directory, name + ".jar", Files.readAllBytes(artifact.jar));
            writeWithChecksum(directory, name + ".pom", pom(artifact).getBytes(StandardCharsets.UTF_8));
            Path own = sources.resolve(artifact.id.replaceFirst("^nexq-plugin-(.*)", "plugins/$1/src/main/java"));
            if (Files.isDirectory(own)) {
                writeWithChecksum(directory, name + "-sources.jar", zip(own));
            }
        }
    }

    void deleteOtherVersions(Path repository) throws IOException {
        for (Artifact artifact : artifacts) {
            try (Stream<Path> versions =
                    Files.list(repository.resolve(GROUP.replace('.', '/')).resolve(artifact.id))) {
                for (Path other :
                        versions.filter(each -> !each.endsWith(version)).toList()) {
                    FileTrees.delete(other);
                }
            }
        }
    }

    private static byte[] zip(Path root) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes);
                Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                zip.putNextEntry(new ZipEntry(root.relativize(file).toString()));
                Files.copy(file, zip);
            }
        }
        return bytes.toByteArray();
    }

    private String pom(Artifact artifact) {
        StringBuilder dependencies = new StringBuilder();
        Stream.concat(artifact.own.stream().map(id -> GROUP + ":" + id + ":" + version), artifact.libraries.stream())
                .map(dependency -> dependency.split(":", 3))
                .forEach(parts -> dependencies.append(
                        "    <dependency>" + coordinates(parts[0], parts[1], parts[2]) + "</dependency>\n"));
        return """
                <project xmlns="http://maven.apache.org/POM/4.0.0">
                  <modelVersion>4.0.0</modelVersion>
                  %s
                  <dependencies>
                %s  </dependencies>
                </project>
                """.formatted(coordinates(GROUP, artifact.id, version), dependencies);
    }

    private static String coordinates(String group, String id, String version) {
        return "<groupId>" + group + "</groupId><artifactId>" + id + "</artifactId><version>" + version + "</version>";
    }

    private static List<String> versioned(Path lib, List<String> libraries) throws IOException {
        List<String> versioned = new ArrayList<>();
        for (String library : libraries) {
            String id = library.substring(library.indexOf(':') + 1);
            versioned.add(library + ":" + stem(jarOf(lib, id)).substring(id.length() + 1));
        }
        return versioned;
    }

    private static Path jarOf(Path directory, String id) throws IOException {
        return jarsIn(directory).stream()
                .filter(jar -> stem(jar).matches(id + "-\\d.*"))
                .findFirst()
                .orElseThrow(() -> new IOException("this installation lacks " + directory.resolve(id + "-*.jar")));
    }

    private static List<Path> jarsIn(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
        } catch (NoSuchFileException e) {
            throw new IOException("this installation lacks " + directory, e);
        }
    }

    private static String stem(Path jar) {
        return jar.getFileName().toString().replaceFirst("\\.jar$", "");
    }

    private static void writeWithChecksum(Path directory, String name, byte[] content) throws IOException {
        Files.write(directory.resolve(name), content);
        Files.writeString(directory.resolve(name + ".sha1"), HexFormat.of().formatHex(sha1().digest(content)));
    }

    private static MessageDigest sha1() {
        try {
            return MessageDigest.getInstance("SHA-1");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
