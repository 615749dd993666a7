package org.nexq.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nexq.api.Call;
import org.nexq.api.Command;
import org.nexq.api.CommandException;
import org.nexq.api.Context;
import org.nexq.api.LobbyEvent;
import org.nexq.api.Method;
import org.nexq.api.PlayerData;
import org.nexq.api.Plugin;
import org.nexq.api.Protocol;
import org.nexq.api.Setup;
import org.nexq.api.store.Migration;
import org.nexq.model.Default;
import org.nexq.model.NexException;
import org.nexq.model.Pid;
import org.nexq.model.ResultCode;
import org.nexq.model.Secret;

class CommandsTest {
    enum Tone {
        SOFT,
        VERY_LOUD
    }

    record Note(
            @Pid long pid,
            String text,
            byte[] rawBytes,
            @Secret String pin,
            Tone tone) {}

    @Protocol(id = 170)
    private static final class Notes implements Plugin, PlayerData {
        private final List<String> heard = new CopyOnWriteArrayList<>();
        private Context context;

        @Override
        public String name() {
            return "notes";
        }

        @Override
        public void setup(Setup setup) {
            context = setup.context();
            setup.migrations(
                    Migration.of(
                            1,
                            "CREATE TABLE notes (pid BIGINT, text TEXT); CREATE TABLE chat_lines (id ${id}, room TEXT, author BIGINT, text TEXT)"));
            setup.serialGroup("notes").commands(this);
            setup.playerData(this);
            setup.commands(new ChatCommands(context));
            setup.serve(this);
            setup.onLobby(event -> heard.add(event.kind() + " " + event.lobbyId() + " " + event.pid()));
        }

        @Command("Add a note.")
        Note addNote(@Pid long pid, String text, @Default("soft") Tone tone, Optional<Duration> muteFor, boolean kick) {
            context.sql().update("INSERT INTO notes VALUES (?, ?)", pid, text);
            context.addHistory(
                    pid, "noted", Map.of("for", muteFor.map(Duration::toString).orElse("")));
            if (kick) {
                context.sessions()
                        .byPid(pid)
                        .ifPresent(session -> context.sessions().disconnect(session.connectionId()));
            }
            if (text.isEmpty()) {
                throw new CommandException("A note needs text.");
            }
            return new Note(pid, text, new byte[] {(byte) 0xCA}, "1234", tone);
        }

        @Command(value = "Fail.", name = "fail")
        void broken() {
            throw new IllegalStateException("a fault");
        }

        @Command("Use a library that the jar lacks.")
        void unlinked() {
            throw new NoClassDefFoundError("com/example/Library");
        }

        @Method(1)
        void enter(Call call, boolean fails) {
            context.announce(LobbyEvent.Kind.JOINED, 7, call.caller().pid());
            if (fails) {
                throw new NexException(ResultCode.CORE_ACCESS_DENIED);
            }
        }

        @Override
        public Object export(long pid) {
            return Map.of(
                    "notes",
                    context.sql()
                            .query("SELECT text FROM notes WHERE pid = ?", pid)
                            .list(String.class));
        }

        @Override
        public boolean erase(long pid) {
            return context.sql()
                            .update("DELETE FROM notes WHERE rowid = (SELECT min(rowid) FROM notes WHERE pid = ?)", pid)
                    > 0;
        }
    }

    record ChatCommands(Context context) {
        record Line(@Pid long author, String text) {}

        @Command("Show a room's latest lines.")
        List<Line> lines(String room, @Default("20") int limit) {
            String latest = "SELECT author, text FROM chat_lines WHERE room = ? ORDER BY id DESC LIMIT ?";
            return context.sql().readOnly().query(latest, room, limit).list(Line.class);
        }
    }

    private final Notes notes = new Notes();

    @RegisterExtension
    final TestServer server = TestServer.of(notes);

    @Test
    void argumentsAreTypedAndTheResultIsJson() {
        assertThat(server.command(
                        "notes",
                        "add-note",
                        "--tone=very-loud",
                        "18446744073709551615",
                        "-5 points",
                        "--mute-for",
                        "2m"))
                .isEqualTo(
                        "{\"pid\":18446744073709551615,\"text\":\"-5 points\",\"raw_bytes\":\"ca\",\"pin\":\"<secret>\",\"tone\":\"very-loud\"}");
        assertThat(server.history(-1)).containsExactly(new HistoryLine("notes.noted", 0, Map.of("for", "PT2M")));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "1 | TEXT is missing. Usage: add-note PID TEXT [--tone soft] [--mute-for MUTE_FOR] [--kick]",
                "x a | PID must be a number from 0 to 18446744073709551615, not 'x'",
                "1 a b | 'b' is one argument too many",
                "1 a --tone | --tone needs a value",
                "1 a --tone shrill | --tone must be one of soft, very-loud, not 'shrill'",
                "1 a --mute-for 5 | --mute-for must be a time with its unit",
                "1 a --lout | There is no option --lout"
            })
    void aMistakeIsNamed(String words, String sentence) {
        assertThatThrownBy(() -> server.command("notes", "add-note", (Object[]) words.split(" ", -1)))
                .hasMessageStartingWith(sentence);
    }

    @Test
    void aCommandTakesEffectAsAWholeOrNotAtAll() {
        TestPlayer ann = server.connect(1000);
        assertThatThrownBy(() -> server.command("notes", "add-note", 1000, "", "--kick"))
                .hasMessage("A note needs text.");
        assertThatThrownBy(() -> server.command("notes", "fail"))
                .hasMessageContaining("IllegalStateException: a fault");
        assertThat(server.export("notes", 1000)).isEqualTo("{\"notes\":[]}");
        assertThat(ann.isConnected()).isTrue();

        server.command("notes", "add-note", 1000, "out", "--kick");
        assertThat(ann.isConnected()).isFalse();
        assertThat(server.history(1000))
                .extracting(HistoryLine::type)
                .containsExactly("connected", "notes.noted", "disconnected");
    }

    @Test
    void anErrorIsNamedAsAnExceptionIs() {
        assertThatThrownBy(() -> server.command("notes", "unlinked"))
                .hasMessageContaining("NoClassDefFoundError: com/example/Library");
    }

    @Test
    void theManualsCommandRuns() {
        server.sql(sql ->
                sql.update("INSERT INTO chat_lines (room, author, text) VALUES ('lobby', 1, 'a'), ('lobby', 2, 'b')"));
        assertThat(server.command("notes", "lines", "lobby", "--limit", 1))
                .isEqualTo("[{\"author\":2,\"text\":\"b\"}]");
    }

    @Test
    void erasingGoesOnUntilNothingRemains() {
        List.of(1, 1, 1, 2).forEach(pid -> server.command("notes", "add-note", pid, "a"));
        server.erase("notes", 1);
        assertThat(List.of(server.export("notes", 1), server.export("notes", 2)))
                .containsExactly("{\"notes\":[]}", "{\"notes\":[\"a\"]}");
    }

    @Test
    void onlyWhatCommitsIsAnnounced() {
        TestPlayer ann = server.connect(1000);
        assertThatThrownBy(() -> ann.call("Notes.Enter", true)).isInstanceOf(NexException.class);
        ann.call("Notes.Enter", false);
        assertThat(notes.heard).containsExactly("JOINED 7 1000");
        assertThat(server.history(1000)).filteredOn(line -> line.lobbyId() == 7).hasSize(1);
    }

    @Test
    void aCommandThatNobodyCouldTypeStopsTheStart() {
        record Bad() implements Plugin {
            @Override
            public String name() {
                return "bad";
            }

            @Override
            public void setup(Setup setup) {
                setup.commands(this);
            }

            @Command("Clashes.")
            void list(boolean json) {}
        }
        assertThatThrownBy(() -> TestServer.of(new Bad()).start())
                .hasMessageContaining("Bad.list(): --json is an option of nexq itself");
    }
}
