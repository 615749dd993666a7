package org.nexq.internal.python;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Endpoint;
import org.nexq.internal.config.PythonConfig;
import org.nexq.internal.control.ControlProtocol;
import org.nexq.internal.process.Failure;

/**
 * What a dry run has found of a script. An interpreter that starts from it runs this code, whatever has become of the files.
 *
 * @param sources by path, the script and the modules beside it that it imported, in Base64
 */
public record ScriptImage(List<ScriptMethod> methods, Map<String, String> sources) {
    record ScriptMethod(
            int protocol,
            int method,
            String protocolName,
            String methodName,
            Set<Endpoint> endpoints,
            boolean oneWay) {}

    private record Report(
            @Nullable ScriptImage image, @Nullable String error) {}

    private static final Duration DRY_RUN_TIME = Duration.ofSeconds(30);

    /** Runs a script until it serves, with its own listeners on free loopback ports. Throws a {@link Failure} that names a mistake in it. */
    public static ScriptImage take(String name, PythonConfig script, Path launcher) {
        Process process = start(name, script, launcher, "inspect", ProcessBuilder.Redirect.DISCARD);
        CompletableFuture.delayedExecutor(DRY_RUN_TIME.toSeconds(), TimeUnit.SECONDS)
                .execute(process::destroyForcibly);
        try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
            Report report =
                    ControlProtocol.MAPPER.readValue(Objects.requireNonNullElse(output.readLine(), "{}"), Report.class);
            if (report.image == null) {
                throw Failure.usage("The script of python." + name + " cannot run: "
                        + Objects.requireNonNullElse(
                                report.error,
                                script.interpreter() + " ended, or ran for " + DRY_RUN_TIME.toSeconds() + " s, before "
                                        + script.script() + " called rmc.serve")
                        + ".");
            }
            return report.image;
        } catch (IOException e) {
            throw Failure.usage(
                    script.interpreter().place() + ": " + script.interpreter() + " does not answer as Python does.");
        } finally {
            process.destroyForcibly();
        }
    }

    public static ScriptImage read(Path file) {
        try {
            return ControlProtocol.MAPPER.readValue(file.toFile(), ScriptImage.class);
        } catch (IOException e) {
            throw Failure.runtime("Cannot read " + file, e);
        }
    }

    /** The interpreter is killed when the calling thread ends. */
    static Process start(String name, PythonConfig script, Path launcher, String mode, ProcessBuilder.Redirect errors) {
        try {
            return new ProcessBuilder(
                            script.interpreter().toString(),
                            "-B",
                            "-u",
                            launcher.toString(),
                            mode,
                            script.script().toString())
                    .redirectError(errors)
                    .start();
        } catch (IOException e) {
            throw Failure.usage(script.interpreter().place() + ": python." + name + ".interpreter, "
                    + script.interpreter() + ", is not a program that can be run.");
        }
    }
}
