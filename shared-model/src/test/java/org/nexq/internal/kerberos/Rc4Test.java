package org.nexq.internal.kerberos;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.GeneralSecurityException;
import java.util.Random;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Rc4Test {
    @ParameterizedTest
    @ValueSource(ints = {5, 16, 32})
    void encryptsInPlaceAndInPiecesLikeTheJdk(int keyLength) throws GeneralSecurityException {
        Random random = new Random(keyLength);
        byte[] key = new byte[keyLength];
        byte[] bytes = new byte[1000];
        random.nextBytes(key);
        random.nextBytes(bytes);
        Cipher jdk = Cipher.getInstance("ARCFOUR");
        jdk.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "ARCFOUR"));
        byte[] expected = jdk.doFinal(bytes);

        Rc4 rc4 = new Rc4(key);
        rc4.apply(bytes, 0, 300, bytes, 0);
        rc4.apply(bytes, 300, 700, bytes, 300);

        assertThat(bytes).isEqualTo(expected);
    }

    @Test
    void aCopyGoesOnLikeItsOriginal() {
        Rc4 original = new Rc4(new byte[] {1, 2, 3});
        Rc4 copy = new Rc4(new byte[] {9});
        next(original);

        copy.copy(original);

        assertThat(next(copy)).isEqualTo(next(original));
    }

    private static byte[] next(Rc4 rc4) {
        byte[] bytes = new byte[20];
        rc4.apply(bytes, 0, bytes.length, bytes, 0);
        return bytes;
    }
}
