package org.nexq.api;

import java.util.Optional;

/**
 * The hook that knows the players, for login and for HPP. It is always present: unless a plugin {@linkplain Setup#provide
 * supplies} it, it serves the config's accounts file. It is called from handlers, and may block.
 */
public interface Accounts {
    /** Finds the account with this principal id. */
    Optional<Account> byPid(long pid);

    /** Finds the account with this login name. */
    Optional<Account> byName(String name);
}
