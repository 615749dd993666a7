package org.nexq.plugins.messaging;

import java.time.Duration;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;

/** Keeps messages for players and gatherings. Those for a gathering need the {@link Gatherings} hook. */
public final class MessagingPlugin implements Plugin {
    static final int PROTOCOL = 23;

    /**
     * @param maxSent how many stored messages a player may be the sender of
     * @param maxSentToOne how many of those may be in one mailbox
     */
    record Settings(int maxSent, int maxSentToOne, Duration maxLifetime) {
        Settings {
            if (maxSent < 1 || maxSentToOne < 1) {
                throw new IllegalArgumentException("max-sent and max-sent-to-one must be at least 1");
            }
            if (maxLifetime.toSeconds() < 1) {
                throw new IllegalArgumentException("max-lifetime must be at least 1s");
            }
        }
    }

    @Override
    public String name() {
        return "messaging";
    }

    @Override
    public void setup(Setup setup) {
        Settings settings = setup.settings(new Settings(1000, 100, Duration.ofDays(365)));
        MessageTable messages = new MessageTable(setup.context());
        setup.migrations(MessageTable.SCHEMA);
        setup.serve(new Sending(setup, settings, messages));
        setup.serve(new Reading(messages));
        setup.every(Duration.ofMinutes(1), "expiry", messages::deleteExpired);
        setup.playerData(messages);
    }
}
