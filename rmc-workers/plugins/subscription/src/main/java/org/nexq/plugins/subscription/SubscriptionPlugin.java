package org.nexq.plugins.subscription;

import java.time.Duration;
import org.nexq.api.Notifications;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;

/** Keeps one piece of data for each player, and tells their watchers and {@link Friends} when it changes. */
public final class SubscriptionPlugin implements Plugin {
    @Override
    public String name() {
        return "subscription";
    }

    @Override
    public void setup(Setup setup) {
        SubscriptionTable table = new SubscriptionTable(setup.context());
        setup.migrations(SubscriptionTable.SCHEMA);
        setup.serve(new Subscription(
                setup.context(),
                table,
                setup.push(Notifications.class),
                setup.rateLimit("changes", 120, Duration.ofMinutes(1))));
        setup.playerData(table);
    }
}
