package org.nexq.internal.files;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.config.ListenConfig;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.StateDirectory;

/** The certificate that consoles are told to trust for files. */
final class RootCertificate {
    private static final Pattern BLOCK = Pattern.compile("-----BEGIN CERTIFICATE-----([^-]*)-----END");

    private RootCertificate() {}

    /** That of {@code listen.object-ca}, or else the root of the embedded server's own chain, or else no bytes. */
    static byte[] of(Config config, GameConfig game, StateDirectory directory) {
        ListenConfig listen = game.listen();
        Path typed = listen.objectCa();
        if (typed != null) {
            return last(typed, false)
                    .orElseThrow(
                            () -> Failure.usage(typed + ", which listen.object-ca names, holds no PEM certificate."));
        } else if (config.store().s3() != null || listen.objectUrl() != null || !listen.isHttps()) {
            return new byte[0];
        }
        Path selfSigned = directory.root().resolve(config.tlsDirectory(game)).resolve("cert.pem");
        return last(Objects.requireNonNullElse(listen.certificate(), selfSigned), true)
                .orElse(new byte[0]);
    }

    private static Optional<byte[]> last(Path file, boolean mustBeRoot) {
        try {
            Optional<byte[]> found = Optional.empty();
            Matcher blocks = BLOCK.matcher(Files.readString(file, StandardCharsets.ISO_8859_1));
            while (blocks.find()) {
                byte[] der = Base64.getMimeDecoder().decode(blocks.group(1));
                var certificate = (X509Certificate)
                        CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der));
                if (!mustBeRoot || certificate.getIssuerX500Principal().equals(certificate.getSubjectX500Principal())) {
                    found = Optional.of(der);
                }
            }
            return found;
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw Failure.usage("Cannot read the certificate " + file, e);
        }
    }
}
