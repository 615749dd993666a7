package org.nexq.internal.client;

import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.nio.file.Path;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Makes a client's TLS context, which checks the server's certificate and its name. */
public final class ClientTls {
    private ClientTls() {}

    /**
     * Trusts the certificates in a PEM file, or else the system's.
     *
     * @throws IllegalArgumentException if the file holds none
     */
    public static SslContext trusting(@Nullable Path certificates) {
        try {
            SslContextBuilder builder = SslContextBuilder.forClient().endpointIdentificationAlgorithm("HTTPS");
            return (certificates == null ? builder : builder.trustManager(certificates.toFile())).build();
        } catch (SSLException | IllegalArgumentException e) {
            throw new IllegalArgumentException("Cannot read a PEM certificate from " + certificates + ".", e);
        }
    }
}
