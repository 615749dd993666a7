package org.nexq.internal.front.cluster;

import io.nats.client.AuthenticationException;
import io.nats.client.Connection;
import io.nats.client.ErrorListener;
import io.nats.client.Nats;
import io.nats.client.Options;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.nexq.internal.config.ClusterConfig;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.process.Failure;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Frames over NATS. Sending never blocks: what NATS cannot take now is dropped, and the streams send it again. */
final class Bus implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Bus.class);
    private static final int CHUNK_BYTES = 128 * 1024;
    private static final int CHUNK_HEADER_BYTES = 64;
    private static final int OUTGOING_MESSAGES = 50_000;

    private final Connection nats;
    private final String prefix;
    private final int chunkBytes;
    private final EnvelopeWriter out = new EnvelopeWriter();

    private Bus(Connection nats, String prefix) {
        this.nats = nats;
        this.prefix = prefix;
        chunkBytes = (int) Math.min(CHUNK_BYTES, nats.getMaxPayload() - CHUNK_HEADER_BYTES);
    }

    /** Connects. Clusters with different names can share a NATS server. */
    static Bus connect(ClusterConfig config, String clusterName) {
        try {
            Complaints complaints = new Complaints();
            try {
                Connection nats =
                        Nats.connect(options(config).errorListener(complaints).build());
                complaints.connected = true;
                return new Bus(nats, "nexq.v" + Frame.FORMAT_VERSION + "." + clusterName + ".");
            } catch (AuthenticationException e) {
                throw Failure.runtime("Cannot connect to NATS (cluster.nats)", e);
            } catch (IOException e) {
                // The client's own message repeats the URL, credentials and all.
                throw Failure.runtime("Cannot connect to NATS (cluster.nats)", new IOException(complaints.last));
            }
        } catch (IllegalArgumentException e) {
            throw Failure.usage(
                    "cluster.nats must be a URL such as nats://127.0.0.1:4222, or several with commas between them.");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failure.runtime("Interrupted while connecting to NATS", e);
        }
    }

    /** Hands over, on a thread of the client's, the frames for all and those for this node. */
    void listen(String node, Consumer<Frame> receiver) {
        EnvelopeReader in = new EnvelopeReader();
        nats.createDispatcher(
                        message -> receiver.accept(Frame.read(in.wrap(message.getData(), 0, message.getData().length))))
                .subscribe(prefix + "all")
                .subscribe(prefix + "node." + node);
    }

    /** The most that a chunk may carry, given the server's {@code max_payload}. */
    int chunkBytes() {
        return chunkBytes;
    }

    boolean connected() {
        return nats.getStatus() == Connection.Status.CONNECTED;
    }

    void sendToAll(Frame frame) {
        publish("all", frame);
    }

    void send(String node, Frame frame) {
        publish("node." + node, frame);
    }

    @Override
    public void close() {
        try {
            try {
                nats.flush(Duration.ofMillis(500));
            } catch (TimeoutException e) {
                LOG.debug("The last frames may not have reached NATS.", e);
            }
            nats.close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void publish(String subject, Frame frame) {
        if (connected()) {
            frame.write(out.reset());
            try {
                nats.publish(prefix + subject, out.toByteArray());
            } catch (IllegalStateException e) {
                LOG.debug("NATS went away during a send.", e);
            }
        }
    }

    private static Options.Builder options(ClusterConfig config) {
        Options.Builder options = Options.builder()
                .server(config.nats())
                .connectionName("nexq " + config.node())
                .noEcho()
                .maxReconnects(-1)
                .reconnectWait(Duration.ofMillis(250))
                .connectionTimeout(Duration.ofSeconds(5))
                // A link that is cut, rather than closed, shows only by unanswered pings.
                .pingInterval(Duration.ofSeconds(1))
                .maxPingsOut(3)
                .reconnectBufferSize(0)
                .maxMessagesInOutgoingQueue(OUTGOING_MESSAGES)
                .discardMessagesWhenOutgoingQueueFull();
        if (config.user() != null && config.password() != null) {
            options.userInfo(config.user(), config.password());
        }
        if (config.token() != null) {
            options.token(config.token().toCharArray());
        }
        if (config.credentialsFile() != null) {
            if (!Files.isReadable(config.credentialsFile())) {
                throw Failure.usage("Cannot read cluster.credentials-file " + config.credentialsFile() + ".");
            }
            options.authHandler(Nats.credentials(config.credentialsFile().toString()));
        }
        return config.tlsCaFile() == null ? options : options.sslContext(trusting(config.tlsCaFile()));
    }

    private static SSLContext trusting(Path authorities) {
        try (InputStream pem = Files.newInputStream(authorities)) {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                trusted.setCertificateEntry("authority " + trusted.size(), certificate);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (IOException | GeneralSecurityException e) {
            throw Failure.usage("Cannot read the certificates in cluster.tls-ca-file " + authorities, e);
        }
    }

    /** Keeps the cause of a failed first connection, and logs what the server objects to later. */
    private static final class Complaints implements ErrorListener {
        volatile String last = "no server answered";
        volatile boolean connected;

        @Override
        public void errorOccurred(Connection connection, String error) {
            last = error;
            if (connected) {
                LOG.warn("NATS says: {}", error);
            }
        }

        @Override
        public void exceptionOccurred(Connection connection, Exception exception) {
            Throwable cause = exception;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            if (cause.getMessage() != null) {
                last = cause.getMessage();
            }
            LOG.debug("The NATS connection failed.", exception);
        }
    }
}
