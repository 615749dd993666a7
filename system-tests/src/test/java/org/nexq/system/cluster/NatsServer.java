package org.nexq.system.cluster;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.nexq.system.harness.Command;
import org.nexq.system.harness.Ports;
import org.nexq.system.harness.Sandbox;
import org.nexq.system.harness.Tools;
import org.nexq.system.harness.Waiting;

/** A throw-away NATS server on loopback, which wants TLS and a password, and takes only small messages. */
final class NatsServer implements AutoCloseable {
    private final Sandbox sandbox = new Sandbox();
    private final int port = Ports.free();
    private final Path certificate = sandbox.directory().resolve("cert.pem");
    private final Path config;
    private Command process;

    NatsServer() {
        Path key = sandbox.directory().resolve("key.pem");
        sandbox.start(Map.of(), List.of(
                        Tools.require("openssl").toString(), "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=nats",
                        "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key.toString(), "-out", certificate.toString()))
                .succeeds();
        config = sandbox.write("nats.conf", """
                listen: "127.0.0.1:%d"
                max_payload: 16384
                authorization { user: nexq, password: open-sesame }
                tls { cert_file: "%s", key_file: "%s", timeout: 30 }
                """.formatted(port, certificate, key));
        start();
    }

    String[] settings() {
        return new String[] {
            "cluster.nats=tls://127.0.0.1:" + port, "cluster.user=nexq", "cluster.password=open-sesame", "cluster.tls-ca-file=" + certificate
        };
    }

    void start() {
        process = sandbox.start(Map.of(), List.of(Tools.require("nats-server").toString(), "--config", config.toString()));
        Waiting.until("NATS is ready", () -> process.err().contains("Server is ready"));
    }

    void kill() {
        process.kill();
    }

    @Override
    public void close() {
        sandbox.close();
    }
}
