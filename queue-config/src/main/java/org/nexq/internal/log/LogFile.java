package org.nexq.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.core.Context;
import ch.qos.logback.core.encoder.EchoEncoder;
import ch.qos.logback.core.rolling.FixedWindowRollingPolicy;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.util.FileSize;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.nexq.internal.config.LogConfig;
import org.nexq.internal.process.Failure;

/** A file that rolls by size, into {@code NAME.1}, {@code NAME.2} and so on. */
final class LogFile {
    private final RollingFileAppender<String> appender = new RollingFileAppender<>();

    LogFile(Context context, Path file, LogConfig config) {
        // Logback reports a failure to its own status list, where no operator looks.
        try {
            Files.createDirectories(file.resolveSibling(""));
            Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)
                    .close();
        } catch (IOException e) {
            throw Failure.usage("Cannot write log.file " + file, e);
        }
        appender.setContext(context);
        appender.setName(file.toString());
        appender.setFile(file.toString());
        appender.setEncoder(new EchoEncoder<>() {
            @Override
            public byte[] encode(String lines) {
                return lines.getBytes(UTF_8);
            }
        });

        FixedWindowRollingPolicy names = new FixedWindowRollingPolicy();
        names.setContext(context);
        names.setParent(appender);
        names.setFileNamePattern(file.toString().replace("%", "\\%").replace("(", "\\(") + ".%i");
        names.setMaxIndex(config.oldFiles());
        names.start();
        appender.setRollingPolicy(names);

        SizeBasedTriggeringPolicy<String> size = new SizeBasedTriggeringPolicy<>();
        size.setContext(context);
        size.setMaxFileSize(new FileSize(config.fileSize()));
        size.start();
        appender.setTriggeringPolicy(size);
        appender.start();
    }

    void write(String lines) {
        appender.doAppend(lines);
    }

    void close() {
        appender.stop();
    }
}
