package org.nexq.internal.transfer;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.nexq.internal.kerberos.Keys;

/**
 * An upload or a download that a worker has allowed. It travels in a signed URL, so the file server needs no store, and
 * can refuse a request before its body.
 *
 * @param game its stored name
 * @param pid the player whose transfers it counts among
 * @param size what an upload must have, or {@link #DOWNLOAD}
 */
public record Transfer(String game, String name, long pid, int size, Instant expires) {
    public static final int DOWNLOAD = -1;

    private static final int SIGNATURE_BYTES = 16;

    /** A proxy may leave its own path in front. */
    private static final Pattern TARGET = Pattern.compile(
            "/([a-z0-9_-]{1,40})/([0-9a-f]{32}(?:\\.[0-9a-f]{8})?)\\?pid=(\\d{1,20})(?:&size=(\\d{1,9}))?&expires=(\\d{1,12})&signature=[0-9a-f]{32}$");

    /** Returns the transfer that a URL stands for, expired or not, if its signature is right. */
    public static Optional<Transfer> verify(String url, byte[] serverSecret) {
        Matcher parts = TARGET.matcher(url);
        if (!parts.find()) {
            return Optional.empty();
        }
        var transfer = new Transfer(
                parts.group(1),
                parts.group(2),
                new BigInteger(parts.group(3)).longValue(),
                parts.group(4) == null ? DOWNLOAD : Integer.parseInt(parts.group(4)),
                Instant.ofEpochSecond(Long.parseLong(parts.group(5))));
        return MessageDigest.isEqual(ascii(transfer.sign(serverSecret)), ascii(parts.group()))
                ? Optional.of(transfer)
                : Optional.empty();
    }

    public boolean isUpload() {
        return size != DOWNLOAD;
    }

    /** Returns the URL's path and query. */
    public String sign(byte[] serverSecret) {
        String target = "/" + game + "/" + name + "?pid=" + Long.toUnsignedString(pid)
                + (isUpload() ? "&size=" + size : "") + "&expires=" + expires.getEpochSecond();
        byte[] signature = Keys.hmacSha256(serverSecret, ascii("transfer " + target));
        return target + "&signature=" + HexFormat.of().formatHex(signature, 0, SIGNATURE_BYTES);
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }
}
