package org.nexq.internal.config;

import static org.nexq.internal.config.InvalidKey.require;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code listen} section. A port that is empty is off.
 *
 * @param objectPort 0 unless it was typed; see {@link Config#objectPort}
 */
public record ListenConfig(
        @Setting("127.0.0.1") String host,
        @Nullable String publicHost,
        @Setting(value = "off", max = MAX_PORT) OptionalInt publicPort,
        @Setting(value = "60000", max = MAX_PORT) int authPort,
        @Setting(value = "60001", max = MAX_PORT) int securePort,
        @Setting(value = "off", max = MAX_PORT) OptionalInt hppPort,
        @Setting(value = "off", max = MAX_PORT) OptionalInt healthPort,
        @Setting(max = MAX_PORT) int objectPort,
        @Nullable String objectUrl,
        @Nullable Path objectCa,
        @Setting("127.0.0.1") String adminHost,
        @Setting(value = "60080", max = MAX_PORT) OptionalInt adminPort,
        @Setting("true") boolean tls,
        @Setting("false") boolean legacyTls,
        @Setting("false") boolean proxyProtocol,
        @Nullable Path certificate,
        @Nullable Path privateKey,
        @Setting(value = "8MiB", bytes = true) int socketBuffer,
        @Setting("true") boolean nativeTransport) {
    static final int MAX_PORT = 65_535;
    private static final Pattern LOOPBACK = Pattern.compile("(?i)localhost|127(\\.\\d+){3}|\\[?[0:]+1]?");

    public ListenConfig {
        require(certificate == null || privateKey != null, "certificate", "needs listen.private-key too");
        require(privateKey == null || certificate != null, "private-key", "needs listen.certificate too");
        require(
                objectUrl == null || objectUrl.matches("https?://[^\\s/?#@]+(/[^\\s?#]*)?"),
                "object-url",
                "must be of the form https://HOST[:PORT][/PATH]");
        resolve("host", host);
        resolve("admin-host", adminHost);
    }

    /** The address that login hands to clients: {@code public-host}, or else an address that is listened on. */
    @Override
    public String publicHost() {
        if (publicHost != null) {
            return publicHost;
        }
        return address().isAnyLocalAddress() ? networkAddress() : host;
    }

    /** Whether {@code public-host} or {@code public-port} is set. */
    public boolean hasPublicAddress() {
        return publicHost != null || publicPort.isPresent();
    }

    /** Whether HPP and the file server speak TLS. */
    public boolean isHttps() {
        return certificate != null || legacyTls;
    }

    /** The URL by which players reach HPP or the file server on this port. */
    public String httpUrl(int port) {
        String name = publicHost();
        return (isHttps() ? "https://" : "http://") + (name.contains(":") ? "[" + name + "]" : name) + ":" + port;
    }

    public InetAddress address() {
        return resolve("host", host);
    }

    public InetAddress adminAddress() {
        return resolve("admin-host", adminHost);
    }

    /**
     * Whether only this machine can reach the listeners. Another public address, or the PROXY protocol, means that a
     * proxy leads to them.
     */
    public boolean isLoopback() {
        return address().isLoopbackAddress()
                && !proxyProtocol
                && publicPort.isEmpty()
                && (publicHost == null || LOOPBACK.matcher(publicHost).matches());
    }

    /** The key that makes {@link #isLoopback} false, if it is. */
    String keyThatOpensIt() {
        if (!address().isLoopbackAddress()) {
            return "listen.host";
        } else if (proxyProtocol) {
            return "listen.proxy-protocol";
        }
        return publicPort.isPresent() ? "listen.public-port" : "listen.public-host";
    }

    /** The IPv4 address of the first network interface, which serves a console on the same network. */
    private static String networkAddress() {
        try {
            return NetworkInterface.networkInterfaces()
                    .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
                    .flatMap(NetworkInterface::inetAddresses)
                    .filter(ip -> ip instanceof Inet4Address && !ip.isLoopbackAddress() && !ip.isLinkLocalAddress())
                    .findFirst()
                    .orElse(InetAddress.getLoopbackAddress())
                    .getHostAddress();
        } catch (SocketException e) {
            return InetAddress.getLoopbackAddress().getHostAddress();
        }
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
