package org.nexq.internal.engine.call;

import java.time.Clock;
import java.util.List;
import java.util.function.Supplier;
import org.nexq.api.Accounts;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.store.Store;
import org.nexq.model.Game;

/**
 * The config, store, clock and front that one game's plugins run with.
 *
 * @param accounts serves unless a plugin supplies its own
 * @param serverSecret asked when the first ticket is issued
 */
public record WorkerEnvironment(
        Config config,
        GameConfig gameConfig,
        Game game,
        Clock clock,
        StateDirectory directory,
        Store store,
        Accounts accounts,
        Supplier<byte[]> serverSecret,
        FrontLink front,
        Runnable onOutageChange) {
    /** The game's place among the server's. */
    public int number() {
        return Math.max(0, List.copyOf(config.games().keySet()).indexOf(gameConfig.name()));
    }
}
