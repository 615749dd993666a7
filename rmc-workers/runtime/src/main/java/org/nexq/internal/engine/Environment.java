package org.nexq.internal.engine;

import java.time.Clock;
import java.util.function.Supplier;
import org.nexq.api.Accounts;
import org.nexq.internal.config.Config;
import org.nexq.internal.store.Store;
import org.nexq.model.Game;

/**
 * What surrounds the plugins.
 *
 * @param accounts serves unless a plugin supplies its own
 * @param serverSecret asked when the first ticket is issued
 */
public record Environment(
        Config config,
        Game game,
        Clock clock,
        Store store,
        Accounts accounts,
        Supplier<byte[]> serverSecret,
        FrontLink front) {}
