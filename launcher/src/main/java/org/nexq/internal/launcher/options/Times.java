package org.nexq.internal.launcher.options;

import java.time.Duration;
import org.nexq.internal.config.Units;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a time as the config does. */
public final class Times implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
        return Units.parseDuration(text)
                .orElseThrow(() ->
                        new TypeConversionException("'" + text + "' is no time such as 50ms, 10s, 30m, 12h or 7d"));
    }
}
