package org.nexq.plugins.pretendo;

import org.nexq.api.Accounts;
import org.nexq.api.Friends;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;
import org.nexq.api.SetupException;
import org.nexq.api.TokenValidator;

/**
 * Supplies the hooks {@link TokenValidator}, {@link Accounts} and {@link Friends} from a Pretendo network's servers.
 */
public final class PretendoPlugin implements Plugin {
    @Override
    public String name() {
        return "pretendo";
    }

    @Override
    public void setup(Setup setup) {
        PretendoSettings settings = setup.settings(PretendoSettings.DEFAULTS);
        if (!settings.missing().isEmpty()) {
            throw new SetupException("settings.pretendo needs " + String.join(", ", settings.missing()) + ".");
        }
        AccountServer accounts = new AccountServer(setup, settings);
        setup.provide(TokenValidator.class, accounts);
        setup.provide(Accounts.class, accounts);
        if (!settings.friends().isEmpty()) {
            setup.provide(Friends.class, new FriendsServer(setup, settings));
        }
    }
}
