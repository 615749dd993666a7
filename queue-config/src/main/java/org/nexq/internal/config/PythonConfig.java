package org.nexq.internal.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An entry of the {@code python} section: a script, which is a plugin and a pool of the entry's name.
 *
 * @param game which of several games it serves
 */
public record PythonConfig(
        Path script,
        @Setting("python3") Program interpreter,
        @Setting("false") boolean stateless,
        @Nullable String game,
        @Setting(max = PoolConfig.MAX_WORKERS) int min,
        @Setting(max = PoolConfig.MAX_WORKERS) int max) {
    public PythonConfig {
        InvalidKey.require(
                stateless || Math.max(min, max) <= 1,
                min > 1 ? "min" : "max",
                "must be 1, unless the script is stateless");
        InvalidKey.require(max == 0 || min <= max, "min", "must not be above max (" + max + ")");
        game = game == null ? null : game.toLowerCase(Locale.ROOT);
    }

    public boolean serves(GameConfig hosted) {
        return hosted.name().equals(game == null ? "" : game);
    }

    PoolConfig pool(String name) {
        return new PoolConfig(List.of(name), game == null ? List.of() : List.of(game), min, max, !stateless);
    }
}
