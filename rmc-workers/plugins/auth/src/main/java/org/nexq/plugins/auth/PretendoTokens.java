package org.nexq.plugins.auth;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.GeneralSecurityException;
import java.time.Clock;
import java.util.Base64;
import java.util.Optional;
import java.util.zip.CRC32;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.nexq.api.TokenValidator;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/**
 * Validates the NEX tokens of Pretendo's account server: in Base64, a big-endian CRC-32 of the claims, then the claims
 * under AES-CBC with a zero IV.
 */
final class PretendoTokens implements TokenValidator {
    private static final int CHECKSUM_BYTES = 4;
    private static final int NEX_TOKEN = 3;

    // Offsets in the little-endian claims. The system, at 0, and the title id, at 14, are not checked.
    private static final int TYPE = 1;
    private static final int PID = 2;
    private static final int EXPIRY_MS = 6;
    private static final int ACCESS_LEVEL = 22;

    private final SecretKeySpec key;
    private final Clock clock;

    PretendoTokens(byte[] key, Clock clock) {
        this.key = new SecretKeySpec(key, "AES");
        this.clock = clock;
    }

    @Override
    public long validate(String token) {
        // One answer for every flaw, so that bad padding cannot be told from a bad checksum.
        ByteBuffer claims =
                open(token).orElseThrow(() -> new NexException(ResultCode.AUTHENTICATION_TOKEN_PARSE_ERROR));
        if (claims.get(TYPE) != NEX_TOKEN) {
            throw new NexException(ResultCode.AUTHENTICATION_VALIDATION_FAILED);
        }
        if (Long.compareUnsigned(claims.getLong(EXPIRY_MS), clock.millis()) < 0) {
            throw new NexException(ResultCode.AUTHENTICATION_TOKEN_EXPIRED);
        }
        if (claims.get(ACCESS_LEVEL) < 0) {
            throw new NexException(ResultCode.RENDEZVOUS_ACCOUNT_DISABLED);
        }
        return Integer.toUnsignedLong(claims.getInt(PID));
    }

    private Optional<ByteBuffer> open(String token) {
        try {
            // The 3DS has an alphabet of its own.
            byte[] sealed = Base64.getDecoder()
                    .decode(token.replace('.', '+').replace('-', '/').replace('*', '='));
            if (sealed.length < CHECKSUM_BYTES) {
                return Optional.empty();
            }
            Cipher cipher = Cipher.getInstance("AES/CBC/PKCS5Padding");
            cipher.init(Cipher.DECRYPT_MODE, key, new IvParameterSpec(new byte[16]));
            byte[] claims = cipher.doFinal(sealed, CHECKSUM_BYTES, sealed.length - CHECKSUM_BYTES);
            CRC32 checksum = new CRC32();
            checksum.update(claims);
            boolean intact = claims.length > ACCESS_LEVEL
                    && (int) checksum.getValue() == ByteBuffer.wrap(sealed).getInt();
            return intact ? Optional.of(ByteBuffer.wrap(claims).order(ByteOrder.LITTLE_ENDIAN)) : Optional.empty();
        } catch (IllegalArgumentException | GeneralSecurityException malformed) {
            return Optional.empty();
        }
    }
}
