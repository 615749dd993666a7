package org.nexq.client;

import io.netty.handler.ssl.SslContext;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.client.ClientTls;
import org.nexq.internal.prudp.Credentials;
import org.nexq.model.Dialect;
import org.nexq.model.Game;
import org.nexq.model.NexException;
import org.nexq.model.StationUrl;

/** The settings for connecting to one server. It is immutable, and can open any number of connections. */
public final class Connector {
    private static final int AUTH_VIRTUAL_PORT = 1;

    /** In a secure server's URL, this address stands for the authentication server's own. */
    private static final String SAME_SERVER = "0.0.0.1";

    private final Game game;
    private final InetSocketAddress authAddress;
    private Duration timeout = Duration.ofSeconds(40);
    private Duration closeAfter = Duration.ofSeconds(20);
    private @Nullable InetSocketAddress secureAddress;
    private @Nullable SslContext trust;
    private @Nullable String token;
    private boolean tls = true;

    Connector(Game game, InetSocketAddress authAddress) {
        this.game = game;
        this.authAddress = authAddress;
    }

    /** Sets how long a handshake or a call may take. The default is 40 s, which outlasts a server's own deadline. */
    public Connector timeout(Duration timeout) {
        Connector copy = copy();
        copy.timeout = positive(timeout);
        return copy;
    }

    /** Sets the silence after which a connection ends. The client pings after half of it. The default is 20 s. */
    public Connector closeAfter(Duration silence) {
        Connector copy = copy();
        copy.closeAfter = positive(silence);
        return copy;
    }

    /** Sets where the secure server is, in place of what the login names: for a tunnel or a proxy. */
    public Connector secureAddress(InetSocketAddress address) {
        Connector copy = copy();
        copy.secureAddress = address;
        return copy;
    }

    /**
     * Trusts the certificates in a PEM file, in place of the system's, for PRUDP Lite.
     *
     * @throws IllegalArgumentException if the file holds none
     */
    public Connector trusting(Path certificates) {
        Connector copy = copy();
        copy.trust = ClientTls.trusting(certificates);
        return copy;
    }

    /** Shows a token at login, as a console does to a server that has a token validator. */
    public Connector token(String token) {
        Connector copy = copy();
        copy.token = token;
        return copy;
    }

    /** Speaks PRUDP Lite over a plain WebSocket. */
    public Connector withoutTls() {
        Connector copy = copy();
        copy.tls = false;
        return copy;
    }

    /**
     * Connects to the authentication server, as nobody.
     *
     * @throws NexClientException if it cannot be reached
     */
    public NexClient connect() {
        return open(authAddress, AUTH_VIRTUAL_PORT, null);
    }

    /**
     * Logs in, and connects to the secure server.
     *
     * @throws NexException if the name or the password is refused
     * @throws NexClientException if either server cannot be reached
     */
    public NexClient login(String name, String password) {
        Login login;
        try (NexClient auth = connect()) {
            login = Login.perform(game, auth, name, password, token);
        }
        StationUrl url = login.secureServer();
        return open(secureAddress(url), (int) url.number("sid").orElse(AUTH_VIRTUAL_PORT), login.credentials());
    }

    private InetSocketAddress secureAddress(StationUrl url) {
        if (secureAddress != null) {
            return secureAddress;
        }
        return url.address().equals(SAME_SERVER) ? authAddress : new InetSocketAddress(url.address(), url.port());
    }

    private NexClient open(InetSocketAddress address, int virtualPort, @Nullable Credentials credentials) {
        if (address.isUnresolved()) {
            throw new NexClientException("Cannot find the host " + address.getHostString() + ".");
        }
        SslContext context = null;
        if (tls && game.dialect().version() == Dialect.Version.LITE) {
            context = trust != null ? trust : ClientTls.trusting(null);
        }
        return NexClient.open(
                new ClientSession.Target(game, address, virtualPort, context, credentials, timeout, closeAfter));
    }

    private Connector copy() {
        var copy = new Connector(game, authAddress);
        copy.timeout = timeout;
        copy.closeAfter = closeAfter;
        copy.secureAddress = secureAddress;
        copy.trust = trust;
        copy.tls = tls;
        copy.token = token;
        return copy;
    }

    private static Duration positive(Duration duration) {
        if (duration.isNegative() || duration.isZero()) {
            throw new IllegalArgumentException("A time must be above zero, not " + duration + ".");
        }
        return duration;
    }
}
