package org.nexq.internal.config;

import static org.nexq.internal.config.InvalidKey.require;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The {@code listen} section. A port that is empty is off. */
public record ListenConfig(
        @Setting("127.0.0.1") String host,
        @Nullable String publicHost,
        @Setting(value = "60000", max = MAX_PORT) int authPort,
        @Setting(value = "60001", max = MAX_PORT) int securePort,
        @Setting(value = "off", max = MAX_PORT) OptionalInt hppPort,
        @Setting(value = "off", max = MAX_PORT) OptionalInt healthPort,
        @Setting("127.0.0.1") String adminHost,
        @Setting(value = "60080", max = MAX_PORT) OptionalInt adminPort,
        @Setting("true") boolean tls,
        @Nullable Path certificate,
        @Nullable Path privateKey,
        @Setting(value = "8MiB", bytes = true) int socketBuffer,
        @Setting("true") boolean nativeTransport) {
    private static final int MAX_PORT = 65_535;

    public ListenConfig {
        require(certificate == null || privateKey != null, "certificate", "needs listen.private-key too");
        require(privateKey == null || certificate != null, "private-key", "needs listen.certificate too");
        resolve("host", host);
        resolve("admin-host", adminHost);
    }

    /** The address that login hands to clients: {@code public-host}, or else {@code host}. */
    @Override
    public String publicHost() {
        return publicHost == null ? host : publicHost;
    }

    public InetAddress address() {
        return resolve("host", host);
    }

    public InetAddress adminAddress() {
        return resolve("admin-host", adminHost);
    }

    /** Whether only this machine can reach the listeners. */
    public boolean isLoopback() {
        return address().isLoopbackAddress();
    }

    private static InetAddress resolve(String key, String host) {
        try {
            require(!host.isBlank(), key, "must not be empty");
            return InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw new InvalidKey(key, "must be an IP address or a known host name, not \"" + host + "\"");
        }
    }
}
