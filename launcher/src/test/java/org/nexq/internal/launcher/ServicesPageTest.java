package org.nexq.internal.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.nexq.api.Endpoint;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;
import org.nexq.model.Game;
import org.nexq.model.NexException;
import org.nexq.model.Preset;
import org.nexq.model.ResultCode;
import org.nexq.testkit.TestPlayer;
import org.nexq.testkit.TestServer;

/** Keeps the table in docs/services.md true, by calling each method id that NEX's own protocols could have. */
class ServicesPageTest {
    private static final Set<String> BEFORE_NEX_3 = Set.of("ranking-legacy", "storage-manager");
    private static final int PROTOCOLS = 128;
    private static final int METHODS = 64;
    private static final ResultCode SERVED = ResultCode.CORE_ACCESS_DENIED;

    /** Notes each call that would reach a handler, and keeps it from running. */
    private record Census(Set<String> served) implements Plugin {
        @Override
        public String name() {
            return "census";
        }

        @Override
        public void setup(Setup setup) {
            setup.intercept((call, handler) -> {
                served.add(call.protocolId() + ":" + call.methodId() + " " + call.name());
                throw new NexException(SERVED);
            });
        }
    }

    @Test
    void theTableListsWhatIsServedAndAllElseIsNotImplemented() throws IOException {
        Set<String> served = new TreeSet<>(served(Preset.SWITCH, name -> !BEFORE_NEX_3.contains(name)));
        served.addAll(served(Preset.N3DS, BEFORE_NEX_3::contains));
        assertThat(documented()).hasSameElementsAs(served);
    }

    private static Set<String> served(Preset preset, Predicate<String> runs) {
        Set<String> served = new TreeSet<>();
        List<Plugin> plugins = new ArrayList<>(List.of(new Census(served)));
        ServiceLoader.load(Plugin.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(plugin -> runs.test(plugin.name()))
                .forEach(plugins::add);
        // It serves no method, and does not start without a network's servers.
        plugins.removeIf(plugin -> plugin.name().equals("pretendo"));

        try (TestServer server = TestServer.of(plugins.toArray(Plugin[]::new)).game(Game.of(preset))) {
            for (Endpoint endpoint : List.of(Endpoint.AUTH, Endpoint.SECURE)) {
                TestPlayer player = server.player(1000).endpoint(endpoint).connect();
                Set<ResultCode> answers = new HashSet<>();
                for (int id = 0; id < PROTOCOLS * METHODS; id++) {
                    answers.add(errorOf(player, id / METHODS, id % METHODS));
                }
                assertThat(answers).isSubsetOf(SERVED, ResultCode.CORE_NOT_IMPLEMENTED);
            }
        }
        return served;
    }

    private static ResultCode errorOf(TestPlayer player, int protocol, int method) {
        try {
            player.callRaw(protocol, method, new byte[0]);
        } catch (NexException e) {
            return e.result();
        }
        throw new AssertionError(protocol + ":" + method + " succeeded without a handler");
    }

    /** Reads rows of the form {@code | plugin | 21 MatchMaking | 2 UnregisterGathering, 3 ... |}. */
    private static List<String> documented() throws IOException {
        return Files.readAllLines(Path.of("../docs/services.md")).stream()
                .dropWhile(line -> !line.equals("| Plugin | Protocol | Methods |"))
                .skip(2)
                .takeWhile(line -> line.startsWith("|"))
                .flatMap(row -> {
                    String[] cells = row.split(" *\\| *", -1);
                    String[] protocol = cells[2].split(" ", 2);
                    return Stream.of(cells[3].split(", ", -1))
                            .map(method -> protocol[0] + ":" + method.replace(" ", " " + protocol[1] + "."));
                })
                .toList();
    }
}
