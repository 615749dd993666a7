package org.nexq.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.List;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.nexq.api.Method;
import org.nexq.api.Plugin;
import org.nexq.api.Protocol;
import org.nexq.api.Setup;
import org.nexq.api.SetupException;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/** What the tests of the api share. */
final class Fixtures {
    private Fixtures() {}

    /** A push with one string. */
    @Protocol(id = 160)
    interface News {
        @Method(1)
        void news(String text);
    }

    private record Declared(String name, Consumer<Setup> declarations) implements Plugin {
        @Override
        public void setup(Setup setup) {
            declarations.accept(setup);
        }
    }

    static Plugin plugin(String name, Consumer<Setup> declarations) {
        return new Declared(name, declarations);
    }

    static ResultCode errorOf(ThrowingCallable call) {
        NexException error = catchThrowableOfType(NexException.class, call);
        assertThat(error).as("the call's error").isNotNull();
        return error.result();
    }

    /** The sentence with which a server refuses to start. */
    static String refusalOf(TestServer server) {
        try (server) {
            SetupException refusal = catchThrowableOfType(SetupException.class, server::start);
            assertThat(refusal).as("the refusal to start").isNotNull();
            return refusal.getMessage();
        }
    }

    static String refusalOf(Plugin... plugins) {
        return refusalOf(TestServer.of(plugins));
    }

    static List<String> newsOf(TestPlayer player) {
        return player.takePushes().stream()
                .map(push -> push.argument(String.class))
                .toList();
    }
}
