package org.nexq.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Plugin;
import org.nexq.api.Protocol;
import org.nexq.api.Setup;
import org.nexq.model.Game;
import org.nexq.model.NexException;
import org.nexq.model.Preset;
import org.nexq.model.ResultCode;

class RecordingTest {
    /** Every later version must go on reading this file. */
    private static final Path VERSION_1 = Path.of("src/test/resources/recordings/version-1.jsonl");

    private final Sums sums = new Sums();

    @RegisterExtension
    final TestServer server = TestServer.of(sums);

    @TempDir
    Path directory;

    @Protocol(id = 150)
    public static final class Sums implements Plugin {
        final List<Long> closed = new ArrayList<>();
        boolean mended;

        @Override
        public String name() {
            return "sums";
        }

        @Override
        public void setup(Setup setup) {
            setup.serve(this);
            setup.onClose(event -> closed.add(event.session().pid()));
        }

        @Method(1)
        public long share(Call call, int parts) {
            if (parts < 0) {
                throw new NexException(ResultCode.CORE_INVALID_INDEX);
            }
            return mended && parts == 0 ? 0 : call.caller().pid() / parts;
        }
    }

    @Test
    void aHandlerThatThrowsFailsTheReplayWithItsOwnException() {
        assertThatThrownBy(() -> Recording.read(VERSION_1).replay(server))
                .isInstanceOf(NexException.class)
                .hasCauseInstanceOf(ArithmeticException.class);
    }

    @Test
    void onceItIsMendedEveryAnswerComesBackChosenErrorsIncluded() {
        sums.mended = true;

        List<Recording.Answer> answers = Recording.read(VERSION_1).replay(server);

        assertThat(answers)
                .extracting(Recording.Answer::result)
                .containsExactly(ResultCode.SUCCESS, ResultCode.CORE_INVALID_INDEX, ResultCode.SUCCESS);
        assertThat(answers.get(0).reply().as(Long.class)).isEqualTo(250);
        assertThat(sums.closed).as("the connection that the player left").containsExactly(1000L);
    }

    @Test
    void aFileThatAnEditorHasSavedReadsTheSame() throws IOException {
        sums.mended = true;
        Path file = edited(text -> "\uFEFF" + text.replace("\n", "\r\n\r\n").replace("secure", "Secure"));

        assertThat(Recording.read(file).replay(server)).hasSize(3);
    }

    @Test
    void aLaterVersionOrADamagedLineIsRefusedWithTheLine() throws IOException {
        Path later = edited(text -> text.replace("\"version\":1", "\"version\":2"));
        Path cut = edited(text -> text.substring(0, text.length() - 20));
        Path incomplete = edited(text -> text.replace("\"method\":1,", ""));

        assertThatThrownBy(() -> Recording.read(later)).hasMessageContaining(later + ":1: the file has version 2");
        assertThatThrownBy(() -> Recording.read(cut)).hasMessageContaining(cut + ":4: this line is not JSON");
        assertThatThrownBy(() -> Recording.read(incomplete)).hasMessageContaining(":2: the key method");
    }

    @Test
    void aServerOfAnotherGameIsRefusedRatherThanMisreadingTheBytes() {
        server.game(Game.of(Preset.SWITCH));

        assertThatThrownBy(() -> Recording.read(VERSION_1).replay(server))
                .hasMessageContaining("give it the same game");
    }

    @Test
    void aMethodThatNoPluginServesIsNamed() throws IOException {
        Path file = edited(text -> text.replace("\"protocol\":150", "\"protocol\":151"));

        assertThatThrownBy(() -> Recording.read(file).replay(server))
                .hasMessageContaining("calls Sums.Share, which no plugin");
    }

    private Path edited(UnaryOperator<String> edit) throws IOException {
        return Files.writeString(
                Files.createTempFile(directory, "", ".jsonl"), edit.apply(Files.readString(VERSION_1)));
    }
}
