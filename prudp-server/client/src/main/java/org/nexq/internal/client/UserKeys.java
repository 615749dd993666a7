package org.nexq.internal.client;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.nexq.internal.kerberos.Keys;
import org.nexq.model.Game;

/** The keys of passwords, remembered because each takes 65,000 rounds of MD5. */
public final class UserKeys {
    private static final int MAX_REMEMBERED = 100_000;

    private record User(Game.KeyDerivation derivation, long pid, String password) {}

    private static final Map<User, byte[]> KEYS = new ConcurrentHashMap<>();

    private UserKeys() {}

    public static byte[] of(Game game, long pid, String password) {
        if (KEYS.size() > MAX_REMEMBERED) {
            KEYS.clear();
        }
        return KEYS.computeIfAbsent(
                new User(game.keyDerivation(), pid, password), user -> Keys.derive(game, pid, password));
    }
}
