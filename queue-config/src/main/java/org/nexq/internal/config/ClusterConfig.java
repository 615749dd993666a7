package org.nexq.internal.config;

import static org.nexq.internal.config.InvalidKey.require;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The {@code cluster} section.
 *
 * @param nats one URL, or several with commas between them
 */
public record ClusterConfig(
        String node,
        String nats,
        Path secretFile,
        @Nullable String user,
        @Nullable String password,
        @Nullable String token,
        @Nullable Path credentialsFile,
        @Nullable Path tlsCaFile,
        @Setting(value = "8s", min = 500) Duration lease) {
    public ClusterConfig {
        require(Config.isName(node), "node", Config.NAME_RULE);
        require(user == null || password != null, "user", "needs cluster.password too");
        require(password == null || user != null, "password", "needs cluster.user too");
    }

    /** Leaves out the credentials. */
    @Override
    public String toString() {
        return "node " + node;
    }
}
