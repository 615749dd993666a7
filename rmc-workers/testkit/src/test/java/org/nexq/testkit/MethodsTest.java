package org.nexq.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.nexq.testkit.Fixtures.errorOf;
import static org.nexq.testkit.Fixtures.plugin;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.nexq.api.Call;
import org.nexq.api.Endpoint;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.Setup;
import org.nexq.model.Default;
import org.nexq.model.Game;
import org.nexq.model.Inline;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.Preset;
import org.nexq.model.Raw;
import org.nexq.model.ResultCode;
import org.nexq.model.Since;
import org.nexq.model.U16;
import org.nexq.model.U32;
import org.nexq.model.U8;

class MethodsTest {
    @Protocol(id = 200)
    static final class Shop {
        final List<String> noted = new ArrayList<>();
        int unguarded;

        @Inline
        record Receipt(@U32 long total, @Since("3.0") String note) {}

        @Method(1)
        Receipt buy(@U16 int price, @Since("3.4") @U8 @Default("1") int count) {
            return new Receipt((long) price * count, "");
        }

        @Method(2)
        @Raw
        byte[] twice(@Raw byte[] body) {
            return HexFormat.of().parseHex(HexFormat.of().formatHex(body).repeat(2));
        }

        @Method(value = 3, oneWay = true)
        void note(@Max(5) String text) {
            noted.add(text);
        }

        @Method(4)
        void increment() throws InterruptedException {
            int before = unguarded;
            Thread.sleep(1);
            unguarded = before + 1;
        }

        @Method(5)
        void crash() throws IOException {
            throw new IOException("on purpose");
        }
    }

    @Protocol(
            id = 201,
            endpoints = {Endpoint.AUTH, Endpoint.HPP})
    static final class Door {
        @Method(1)
        String who(Call call) {
            return call.name() + " " + call.protocolId() + ":" + call.methodId() + " "
                    + call.caller().endpoint() + " " + call.caller().pid();
        }
    }

    private final Shop shop = new Shop();
    private Consumer<Setup> more = setup -> {};

    @RegisterExtension
    final TestServer server = TestServer.of(plugin("shop", setup -> {
        setup.serialGroup("till").serve(shop);
        setup.serve(new Door());
        more.accept(setup);
    }));

    @Test
    void parametersAndResultsFollowTheGamesVersion() {
        byte[] request = {10, 0, 3};
        assertThat(server.connect(1).callRaw(200, 1, request)).asHexString().isEqualTo("1E000000" + "010000");

        server.close();
        server.game(Game.of(Preset.N3DS));
        assertThat(server.connect(1).callRaw(200, 1, request)).asHexString().isEqualTo("0A000000");
    }

    @Test
    void aRawMethodTakesAndGivesTheBytesAsTheyAre() {
        assertThat(server.connect(1).callRaw(200, 2, new byte[] {1, 2})).containsExactly(1, 2, 1, 2);
    }

    @Test
    void theFrameworkAnswersWhatTheHandlerCannot() {
        TestPlayer ann = server.set("limits.reply-size", "64KiB").connect(1);

        assertThat(errorOf(() -> ann.callRaw(200, 99, new byte[0]))).isEqualTo(ResultCode.CORE_NOT_IMPLEMENTED);
        assertThat(errorOf(() -> ann.callRaw(200, 1, new byte[1]))).isEqualTo(ResultCode.CORE_INVALID_ARGUMENT);
        assertThat(errorOf(() -> ann.call("Note", "too long"))).isEqualTo(ResultCode.CORE_INVALID_ARGUMENT);
        assertThat(errorOf(() -> ann.callRaw(200, 2, new byte[40_000]))).isEqualTo(ResultCode.CORE_BUFFER_OVERFLOW);
        assertThatThrownBy(() -> ann.call("Crash"))
                .hasMessageContaining("Core::Exception")
                .hasCauseInstanceOf(IOException.class);

        ann.call("Note", "short");
        assertThat(shop.noted).containsExactly("short");
    }

    @Test
    void aProtocolIsServedOnItsEndpointsAlone() {
        TestPlayer auth = server.player(7).endpoint(Endpoint.AUTH).connect();
        TestPlayer hpp = server.player(7).endpoint(Endpoint.HPP).connect();

        assertThat(auth.call("Who").as(String.class)).isEqualTo("Door.Who 201:1 AUTH 0");
        assertThat(hpp.call("Who").as(String.class)).isEqualTo("Door.Who 201:1 HPP 7");
        assertThat(errorOf(() -> server.connect(7).call("Who"))).isEqualTo(ResultCode.CORE_NOT_IMPLEMENTED);
        assertThat(errorOf(() -> auth.call("Buy", 1, 1))).isEqualTo(ResultCode.CORE_NOT_IMPLEMENTED);
    }

    @Test
    void aSerialGroupHoldsAmongThreads() throws InterruptedException {
        List<Thread> threads = LongStream.range(1, 5)
                .mapToObj(server::connect)
                .map(player -> new Thread(() -> IntStream.range(0, 10).forEach(i -> player.call("Increment"))))
                .toList();
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }

        assertThat(shop.unguarded).isEqualTo(40);
    }

    @Test
    void interceptorsNestInOrderAndMayRefuse() {
        Set<Long> banned = Set.of(666L);
        more = setup -> {
            setup.intercept((call, handler) -> {
                if (banned.contains(call.caller().pid())) {
                    throw new NexException(ResultCode.RENDEZVOUS_ACCOUNT_DISABLED);
                }
                handler.run();
            });
            setup.intercept((call, handler) -> {
                shop.noted.add("before " + call.name());
                handler.run();
                shop.noted.add("after");
            });
        };

        server.connect(1).call("Note", "fine");

        assertThat(errorOf(() -> server.connect(666).call("Note", "no")))
                .isEqualTo(ResultCode.RENDEZVOUS_ACCOUNT_DISABLED);
        assertThat(shop.noted).containsExactly("before Shop.Note", "fine", "after");
    }

    @Test
    void anInterceptorCanNeitherSwallowAFailureNorSkipTheHandler() {
        more = setup -> setup.intercept((call, handler) -> {
            if (call.methodId() == 5) {
                assertThatThrownBy(handler::run).hasMessage("on purpose");
            }
        });

        assertThatThrownBy(() -> server.connect(1).call("Crash")).hasCauseInstanceOf(IOException.class);
        assertThatThrownBy(() -> server.connect(1).call("Increment")).hasMessageContaining("neither ran the handler");
    }

    @Test
    void aTestsOwnMistakesAreNamed() {
        TestPlayer ann = server.connect(1);

        assertThatThrownBy(() -> ann.call("Shop.Bay")).hasMessageContaining("did you mean Shop.Buy?");
        assertThatThrownBy(() -> ann.call("Buy", 1)).hasMessageContaining("takes 2 arguments");
        assertThatThrownBy(() -> ann.call("Buy", 1, "2")).hasMessageContaining("Argument 2 of Shop.Buy");
        assertThatThrownBy(() -> ann.call("Buy", 1, 2).as(String.class)).hasMessageContaining("returns Receipt");
        assertThatThrownBy(() -> server.set("workers.min", 1)).hasMessageContaining("before its first use");
        ann.disconnect();
        assertThatThrownBy(() -> ann.call("Increment")).hasMessageContaining("has ended");
    }
}
