package org.nexq.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.nexq.testkit.Fixtures.errorOf;
import static org.nexq.testkit.Fixtures.plugin;
import static org.nexq.testkit.Fixtures.refusalOf;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.nexq.api.Account;
import org.nexq.api.Accounts;
import org.nexq.api.Attribute;
import org.nexq.api.Call;
import org.nexq.api.Endpoint;
import org.nexq.api.Friends;
import org.nexq.api.Method;
import org.nexq.api.Next;
import org.nexq.api.Plugin;
import org.nexq.api.Protocol;
import org.nexq.api.Setup;
import org.nexq.api.TokenValidator;
import org.nexq.model.AnyData;
import org.nexq.model.Codec;
import org.nexq.model.Encoding;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/** One plugin changes what another serves. */
class PatchingTest {
    private static final Attribute<String> LAST = Attribute.of("test.last", String.class);
    private static final Plugin STOCK = plugin("stock", setup -> setup.serve(new Greeter()));

    @Protocol(id = 150)
    static final class Greeter {
        @Method(1)
        String greet(Call call, String name, int times) {
            call.sessions().set(call.caller().connectionId(), LAST, name);
            if (name.isEmpty()) {
                throw new NexException(ResultCode.CORE_INVALID_ARGUMENT);
            }
            return "Hello, ".repeat(times) + name;
        }

        @Method(2)
        String part() {
            return "Bye";
        }
    }

    @Protocol(id = 150)
    static final class Howdy {
        @Method(1)
        String howdy() {
            return "Howdy";
        }
    }

    @Protocol(id = 150, endpoints = Endpoint.AUTH)
    static final class Elsewhere {
        @Method(1)
        void greet() {}
    }

    @Protocol(id = 150)
    static final class Wave {
        @Method(3)
        String wave() {
            return "o/";
        }
    }

    @Protocol(id = 150)
    static final class Polite {
        @Method(1)
        String greet(Next<String> next, String name) {
            return next.proceedWith("dear " + name) + "!";
        }
    }

    @Protocol(id = 150)
    static final class Forgiving {
        @Method(1)
        String greet(Next<String> next) {
            try {
                return "(" + next.proceed() + ")";
            } catch (NexException e) {
                return "Who?";
            }
        }

        @Method(2)
        void part(Next<Void> next) {
            next.proceed();
        }
    }

    @Test
    void addsAndReplacesWhicheverLoadsFirst() {
        Plugin game = plugin("game", setup -> {
            setup.serve(new Wave());
            setup.replace(new Howdy());
        });
        for (Plugin[] order : new Plugin[][] {{STOCK, game}, {game, STOCK}}) {
            try (TestServer server = TestServer.of(order)) {
                TestPlayer ann = server.connect(1);
                assertThat(Stream.of(1, 2, 3).map(id -> ann.call(150, id).as(String.class)))
                        .containsExactly("Howdy", "Bye", "o/");
            }
        }
    }

    @Test
    void theLastWrapperRunsFirstAndUndeclaredParametersPassThrough() {
        try (TestServer server = TestServer.of(
                plugin("polite", setup -> setup.wrap(new Polite())),
                STOCK,
                plugin("forgiving", setup -> setup.wrap(new Forgiving())))) {
            TestPlayer ann = server.connect(1);

            assertThat(ann.call("Greeter.Greet", "Ann", 2).as(String.class)).isEqualTo("(Hello, Hello, dear Ann!)");
            assertThat(ann.call("Greeter.Part").as(String.class)).isEqualTo("Bye");
        }
    }

    @Test
    void aWrapperThatCatchesGoesOnWithoutTheWrappedMethodsWork() {
        try (TestServer server = TestServer.of(STOCK, plugin("game", setup -> setup.wrap(new Forgiving())))) {
            TestPlayer ann = server.connect(1);

            assertThat(ann.call("Greet", "", 1).as(String.class)).isEqualTo("Who?");
            assertThat(ann.session().get(LAST)).isEmpty();
        }
    }

    @Test
    void removesAMethodOrFreesAWholeProtocol() {
        try (TestServer server = TestServer.of(STOCK, plugin("game", setup -> setup.remove(150, 1)))) {
            assertThat(errorOf(() -> server.connect(1).callRaw(150, 1, new byte[0])))
                    .isEqualTo(ResultCode.CORE_NOT_IMPLEMENTED);
            assertThat(server.connect(1).call(150, 2).as(String.class)).isEqualTo("Bye");
        }
        try (TestServer server = TestServer.of(STOCK, plugin("game", setup -> {
            setup.remove(150);
            setup.serve(new Howdy());
        }))) {
            assertThat(server.connect(1).call(150, 1).as(String.class)).isEqualTo("Howdy");
            assertThat(errorOf(() -> server.connect(1).callRaw(150, 2, new byte[0])))
                    .isEqualTo(ResultCode.CORE_NOT_IMPLEMENTED);
        }
    }

    @Test
    void aClashNamesBothPlugins() {
        assertThat(refusalOf(STOCK, plugin("game", setup -> setup.serve(new Howdy()))))
                .contains("stock (Greeter.greet())", "game (Howdy.howdy())", "150:1");
        assertThat(refusalOf(
                        STOCK,
                        plugin("one", setup -> setup.replace(new Howdy())),
                        plugin("two", setup -> setup.replace(new Howdy()))))
                .contains("Both one", "and two", "replace");
        Consumer<Setup> friends = setup -> setup.provide(Friends.class, pid -> Set.of());
        assertThat(refusalOf(plugin("one", friends), plugin("two", friends))).contains("Both one and two", "Friends");
    }

    @Test
    void aReplacementOnAnotherEndpointIsRefused() {
        assertThat(refusalOf(STOCK, plugin("game", setup -> setup.replace(new Elsewhere()))))
                .contains("shares none of its endpoints", "SECURE");
    }

    @Test
    void aHookRunsWithItsSuppliersClassLoader() {
        List<ClassLoader> seen = new ArrayList<>();
        Plugin supplier = plugin(
                "supplier",
                setup -> setup.provide(Friends.class, pid -> {
                    seen.add(Thread.currentThread().getContextClassLoader());
                    return Set.of();
                }));
        Plugin user = plugin(
                "user",
                setup -> setup.onStart(() -> {
                    Thread.currentThread().setContextClassLoader(ClassLoader.getPlatformClassLoader());
                    setup.context().hook(Friends.class).orElseThrow().friendsOf(1);
                }));

        try (TestServer server = TestServer.of(supplier, user)) {
            server.connect(1);
        }

        assertThat(seen).containsExactly(supplier.getClass().getClassLoader());
    }

    @Test
    void aPatchOfNothingIsRefused() {
        assertThat(refusalOf(plugin("game", setup -> setup.replace(new Howdy()))))
                .contains("replaces the method 150:1");
        assertThat(refusalOf(plugin("game", setup -> setup.wrap(new Polite())))).contains("wraps the method 150:1");
        assertThat(refusalOf(STOCK, plugin("game", setup -> setup.remove(150, 9))))
                .contains("removes the method 150:9");
        assertThat(refusalOf(STOCK, plugin("game", setup -> setup.wrap(new Howdy()))))
                .contains("must take a Next");
    }

    @Test
    void onePluginSuppliesAnothersHook() {
        Account listed = Account.of(1, "listed", "secret");
        try (TestServer server = TestServer.of().account(listed)) {
            assertThat(server.context().hook(Accounts.class).orElseThrow().byName("listed"))
                    .hasValue(listed);
            assertThat(server.context().hook(TokenValidator.class)).isEmpty();
        }
        Map<String, Long> tokens = Map.of("abc", 1000L);
        try (TestServer server = TestServer.of(plugin("game", setup -> {
            setup.provide(
                    TokenValidator.class,
                    token -> Optional.ofNullable(tokens.get(token))
                            .orElseThrow(() -> new NexException(ResultCode.AUTHENTICATION_VALIDATION_FAILED)));
        }))) {
            record NintendoLoginData(String token) {}
            Encoding encoding = server.context().game().encoding().withDataType(NintendoLoginData.class);
            Codec<AnyData> codec = Codec.of(AnyData.class);
            AnyData received = codec.decode(codec.encode(AnyData.of(new NintendoLoginData("abc")), encoding), encoding);
            TokenValidator validator =
                    server.context().hook(TokenValidator.class).orElseThrow();

            assertThat(validator.validate(received)).isEqualTo(1000);
            assertThat(errorOf(() -> validator.validate("forged")))
                    .isEqualTo(ResultCode.AUTHENTICATION_VALIDATION_FAILED);
        }
    }
}
