package org.nexq.internal.front.transport.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.nexq.internal.config.Config;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.transfer.Transfer;

class FileSocketTest {
    private static final byte[] SECRET = new byte[32];
    private static final String TYPE = "Multipart/Form-Data; charset=x; boundary=\"b\"";
    private static final String FILE = "\r\n--b\r\n\r\nfile";

    private static String body(String disposition, String file) {
        return "--b\r\nContent-Disposition: form-data; name=\"key\"; filename=\"file\"\r\n\r\nname=\"file\"\r\n--b\r\n"
                + disposition + "\r\nContent-Type: a/b\r\n\r\n" + file + "\r\n--b--\r\n";
    }

    private static String read(String body, int chunk) throws FileRefusal, IOException {
        UploadForm form = new UploadForm(TYPE, FILE.length());
        StringBuilder file = new StringBuilder();
        for (int i = 0; i < body.length(); i += chunk) {
            byte[] part = body.substring(i, Math.min(body.length(), i + chunk)).getBytes(StandardCharsets.ISO_8859_1);
            form.read(Unpooled.wrappedBuffer(part), bytes -> file.append(StandardCharsets.ISO_8859_1.decode(bytes)));
        }
        form.finish();
        return file.toString();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Content-Disposition: form-data; name=\"file\"",
                "content-disposition:form-data;name=file; filename=x"
            })
    void theFileIsFoundHoweverTheBodyIsCut(String disposition) throws FileRefusal, IOException {
        for (int chunk = 1; chunk < 200; chunk++) {
            int bytes = chunk;
            assertThat(read(body(disposition, FILE), chunk)).isEqualTo(FILE);
            for (String wrong : List.of(FILE + "x", FILE.substring(1), "")) {
                assertThatThrownBy(() -> read(body(disposition, wrong), bytes))
                        .hasMessageContaining("must have the 13 bytes");
            }
        }
    }

    @Test
    void whatSurroundsTheFileIsBounded() {
        assertThatThrownBy(() -> read("x".repeat(20_000), 1000)).hasMessageContaining("no part named file");
        assertThatThrownBy(
                        () -> read(body("Content-Disposition: form-data; name=file", FILE) + "x".repeat(20_000), 1000))
                .isInstanceOf(FileRefusal.class);
    }

    @Test
    void anExpiredUrlIsRefused(@TempDir Path directory) {
        String url =
                new Transfer("default", "a".repeat(32), -1, 5, Instant.now().minusSeconds(2)).sign(SECRET);
        try (var server = new FileServer(IoTransport.NIO, 1, StateDirectory.at(directory), SECRET, 0)) {
            var socket = new EmbeddedChannel(
                    new FileSocket(server, Config.of().limits(), new SocketFaults(new FailureSample(""))));
            socket.writeInbound(new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.POST, url));
            FullHttpResponse answer = socket.readOutbound();

            assertThat(answer.status().code() + " " + answer.content().toString(StandardCharsets.UTF_8))
                    .isEqualTo("403 The URL has expired.\n");
            assertThat(socket.isOpen()).isFalse();
            answer.release();
        }
    }
}
