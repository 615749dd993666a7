package org.nexq.internal.front.cluster;

import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.process.Failure;

/**
 * Has the JDK check the name in a NATS server's certificate as well as its chain. The NATS client does not ask for it.
 */
final class NatsTrust extends X509ExtendedTrustManager {
    private final X509ExtendedTrustManager jdk;

    private NatsTrust(X509ExtendedTrustManager jdk) {
        this.jdk = jdk;
    }

    /** Trusts the authorities in a PEM file or, without one, the system's. */
    static SSLContext context(@Nullable Path authorities) {
        try {
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(authorities == null ? null : read(authorities));
            SSLContext context = SSLContext.getInstance("TLS");
            var jdk = (X509ExtendedTrustManager) trust.getTrustManagers()[0];
            context.init(null, new TrustManager[] {new NatsTrust(jdk)}, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw Failure.runtime("Cannot set up TLS for NATS", e);
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        SSLSocket tls = (SSLSocket) socket;
        SSLParameters parameters = tls.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        tls.setSSLParameters(parameters);
        jdk.checkServerTrusted(chain, authType, tls);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return jdk.getAcceptedIssuers();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        throw otherUse();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        throw otherUse();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        throw otherUse();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        throw otherUse();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        throw otherUse();
    }

    private static CertificateException otherUse() {
        return new CertificateException("Only the server of a socket can be checked.");
    }

    private static KeyStore read(Path authorities) {
        try (InputStream pem = Files.newInputStream(authorities)) {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                trusted.setCertificateEntry("authority " + trusted.size(), certificate);
            }
            return trusted;
        } catch (IOException | GeneralSecurityException e) {
            throw Failure.usage("Cannot read the certificates in cluster.tls-ca-file " + authorities, e);
        }
    }
}
