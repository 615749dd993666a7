package org.nexq.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilesConfigTest {
    private static OptionalInt port(String... overrides) {
        Config config = Config.of(overrides);
        return config.objectPort(config.hosted().get(0));
    }

    @Test
    void oneUrlSaysAllAboutABucketAndKeepsItsSecret() {
        S3Config s3 = Config.of("store.s3.url=HTTPS://id:a/b+c%40@s3.eu-west-1.example.org:9000/my-bucket/a/b/")
                .store()
                .s3();

        assertThat(List.of(s3.endpoint(), s3.bucket(), s3.prefix(), s3.region(), s3.accessKey(), s3.secretKey()))
                .containsExactly(
                        "https://s3.eu-west-1.example.org:9000", "my-bucket", "a/b/", "eu-west-1", "id", "a/b+c@");
        assertThat(s3.toString()).doesNotContain("b+c");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s3://id:hidden@bucket",
                "https://id:hidden@host",
                "https://host/bucket",
                "https://id:hidden%@host/bucket/.."
            })
    void aBadUrlIsRefusedWithoutItsSecret(String url) {
        assertThatThrownBy(() -> Config.of("store.s3.url=" + url))
                .hasMessageContaining("store.s3.url")
                .hasMessageNotContaining("hidden");
    }

    @Test
    void theObjectPortOpensOnlyWhereItIsNeeded() {
        assertThat(port()).isEmpty();
        assertThat(port("plugins=datastore")).hasValue(60003);
        assertThat(port("listen.object-port=7000")).hasValue(7000);
        assertThat(port("plugins=datastore", "store.s3.url=http://a:b@host/bucket"))
                .isEmpty();
        assertThatThrownBy(() -> port("plugins=datastore", "listen.hpp-port=60003"))
                .hasMessageContaining("listen.object-port is the same as");
    }
}
