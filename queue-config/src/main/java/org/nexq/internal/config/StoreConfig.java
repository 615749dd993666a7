package org.nexq.internal.config;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * The {@code store} section.
 *
 * @param url null for SQLite in the state directory. The user and the password are added to it, encoded, so that it is
 *     all that a connection needs.
 */
public record StoreConfig(
        @Nullable String url,
        @Nullable String user,
        @Nullable String password,
        @Setting("8") int connections,
        @Nullable S3Config s3,
        @Setting(value = "256MiB", bytes = true, min = 0) long minFreeDisk) {
    public StoreConfig {
        InvalidKey.require(
                url == null || url.startsWith("jdbc:postgresql:") || url.startsWith("jdbc:sqlite:"),
                "url",
                "must start with jdbc:postgresql: or jdbc:sqlite:");
        url = withParameter(withParameter(url, "user", user), "password", password);
    }

    /** Of two parameters with one name, the driver takes the last. */
    private static @Nullable String withParameter(@Nullable String url, String key, @Nullable String value) {
        if (value == null) {
            return url;
        }
        if (url == null || !url.startsWith("jdbc:postgresql:")) {
            throw new InvalidKey(key, "needs a store.url that starts with jdbc:postgresql:");
        }
        return url + (url.contains("?") ? "&" : "?") + key + "=" + URLEncoder.encode(value, StandardCharsets.UTF_8);
    }

    public boolean isPostgres() {
        return url != null && url.startsWith("jdbc:postgresql:");
    }

    /** Leaves out the URL, which may hold a password. */
    @Override
    public String toString() {
        return isPostgres() ? "PostgreSQL" : "SQLite";
    }
}
