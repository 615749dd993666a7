package org.nexq.internal.launcher.scaffold;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.SourceVersion;
import org.nexq.internal.engine.setup.PluginHost;
import org.nexq.internal.launcher.options.NexqCommand;
import org.nexq.internal.launcher.process.Installation;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.Release;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "new-plugin", description = "Write a Maven project for a plugin, with a handler and a passing test.")
public final class NewPluginCommand extends NexqCommand {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{(\\w+)}}");
    private static final Pattern SDK_VERSION = Pattern.compile("(<nexq\\.version>)[^<]*");
    private static final Pattern WORD_START = Pattern.compile("(?:^|-+)(.?)");

    @Parameters(
            paramLabel = "NAME",
            description =
                    "The plugin's name, and that of the new directory: my-game, say. With --update, a project's directory.")
    String name = "";

    @Option(names = "--update", description = "Move an existing project to this NexQ.")
    boolean update;

    @Override
    protected void run() {
        if (update) {
            update(Path.of(name));
        } else {
            create();
        }
    }

    /** The old jars go last, so that the project builds wherever this is interrupted. */
    private static void update(Path project) {
        Path pom = project.resolve("pom.xml");
        try {
            // This charset gives every byte back as it was.
            Matcher version = SDK_VERSION.matcher(Files.readString(pom, StandardCharsets.ISO_8859_1));
            if (!version.find()) {
                throw Failure.usage(pom + " has no property nexq.version, as a project from new-plugin does.");
            }
            Sdk sdk = Sdk.of(Installation.home(), Release.version());
            sdk.publish(project.resolve("lib"));
            Files.writeString(pom, version.replaceAll("$1" + sdk.version()), StandardCharsets.ISO_8859_1);
            sdk.deleteOtherVersions(project.resolve("lib"));
            System.out.printf(
                    "%s now builds against NexQ %s. Run 'mvn clean package' there.%n", project, sdk.version());
        } catch (IOException e) {
            throw Failure.runtime("Cannot update " + pom, e);
        }
    }

    private void create() {
        Path project = checkedDirectory();
        try {
            Sdk sdk = Sdk.of(Installation.home(), Release.version());
            write(project, sdk.version());
            sdk.publish(project.resolve("lib"));
        } catch (IOException e) {
            throw Failure.runtime("Cannot write the project " + name, e);
        }
        System.out.printf("""
                Wrote the project %1$s. To test, build and deploy it:
                  (cd %1$s && mvn package)
                  mkdir -p plugins && cp %1$s/target/%1$s.jar plugins/
                  nexq reload
                """, name);
    }

    private Path checkedDirectory() {
        if (!name.matches(PluginHost.PLUGIN_NAME)) {
            throw Failure.usage("\"" + name + "\" cannot name a plugin: " + PluginHost.PLUGIN_NAME_RULE + ".");
        } else if (Files.exists(Installation.stockPlugins().resolve(name + ".jar"))) {
            throw Failure.usage(name + " is the name of a stock plugin; choose another.");
        } else if (Files.exists(Path.of(name), LinkOption.NOFOLLOW_LINKS)) {
            throw Failure.usage(name + " exists already; move it away, choose another name, or add --update.");
        }
        return Path.of(name);
    }

    private void write(Path project, String sdkVersion) throws IOException {
        String word = name.replace("-", "");
        String javaPackage = "com.example." + (SourceVersion.isName(word) ? word : word + "plugin");
        String type =
                WORD_START.matcher(name).replaceAll(start -> start.group(1).toUpperCase(Locale.ROOT));
        Map<String, String> values = Map.of(
                "name", name, "package", javaPackage, "Name", type, "table", name.replace('-', '_'), "sdk", sdkVersion);
        String sources = "java/" + javaPackage.replace('.', '/') + "/" + type;
        Map<String, String> files = Map.of(
                "pom.xml",
                "pom.xml",
                "gitignore",
                ".gitignore",
                "services",
                "src/main/resources/META-INF/services/org.nexq.api.Plugin",
                "Plugin.java",
                "src/main/" + sources + "Plugin.java",
                "Service.java",
                "src/main/" + sources + "Service.java",
                "Test.java",
                "src/test/" + sources + "Test.java");
        for (Map.Entry<String, String> file : files.entrySet()) {
            Path target = project.resolve(file.getValue());
            Files.createDirectories(target.getParent());
            Files.writeString(
                    target, PLACEHOLDER.matcher(template(file.getKey())).replaceAll(key -> values.get(key.group(1))));
        }
    }

    private static String template(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(NewPluginCommand.class.getResourceAsStream(name + ".template"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
