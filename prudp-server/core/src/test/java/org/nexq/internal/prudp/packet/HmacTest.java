package org.nexq.internal.prudp.packet;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Random;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;

class HmacTest {
    private final Random random = new Random(1);

    @Test
    void hashesLikeTheJdkAtEveryLength() throws GeneralSecurityException {
        for (int length = 0; length < 300; length++) {
            byte[] message = bytes(length);
            assertThat(Hmac.md5(message))
                    .isEqualTo(MessageDigest.getInstance("MD5").digest(message));
        }
    }

    @Test
    void signsLikeTheJdkHoweverMessagesAreSplit() throws GeneralSecurityException {
        for (int keyLength : new int[] {1, 16, 64, 65, 200}) {
            byte[] key = bytes(keyLength);
            Mac expected = Mac.getInstance("HmacMD5");
            expected.init(new SecretKeySpec(key, "HmacMD5"));
            Hmac hmac = new Hmac(key);
            for (int length = 0; length < 300; length++) {
                byte[] message = bytes(length);
                int split = random.nextInt(length + 1);
                hmac.update(message, 0, split).update(message, split, length - split);
                assertThat(hmac.finish()).isEqualTo(expected.doFinal(message));
            }
        }
    }

    private byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
