package org.nexq.internal.launcher.trace;

import java.lang.reflect.Parameter;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.Spelling;
import org.nexq.internal.engine.Engine;
import org.nexq.internal.engine.Route;
import org.nexq.internal.engine.Signature;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.Entrance;
import org.nexq.internal.log.Secrets;
import org.nexq.internal.process.Failure;
import org.nexq.internal.worker.Plugins;
import org.nexq.model.Encoding;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/** Reads bodies with the plugins' own records. Whatever it cannot read, it treats as if it might be a secret. */
final class Decoder implements AutoCloseable {
    /** Ticket granting and account management, whose bytes are not shown whatever a plugin says about them. */
    private static final Set<Integer> LOGIN_PROTOCOLS = Set.of(10, 25);

    private final Supplier<Plugins> loader;
    private final Consumer<String> warnings;
    private @Nullable Plugins plugins;

    Decoder(Supplier<Plugins> loader, Consumer<String> warnings) {
        this.loader = loader;
        this.warnings = warnings;
        refresh();
    }

    /** Loads the plugins again, since a reload may have changed them. If that fails, the earlier ones stay. */
    void refresh() {
        try {
            Plugins loaded = loader.get();
            close();
            plugins = loaded;
        } catch (Failure e) {
            if (plugins == null) {
                warnings.accept("Calls are shown undecoded. " + e.sentence());
            }
        }
    }

    /** Refuses a {@code --method} that could never match. */
    void requireKnown(String pattern) {
        if (plugins == null || pattern.matches("\\d+(:\\d+)?")) {
            return;
        }
        Engine engine = plugins.engine();
        List<String> names = Stream.concat(engine.routes().stream().map(Route::signature), engine.pushes().stream())
                .map(Signature::name)
                .toList();
        if (names.stream().noneMatch(name -> Filter.names(pattern, name, -1, -1))) {
            List<String> candidates = names.stream()
                    .flatMap(name -> Stream.concat(Stream.of(name), Stream.of(name.split("\\.", 2))))
                    .toList();
            throw Failure.usage("No plugin has a method or protocol named " + pattern
                    + Spelling.nearest(pattern, candidates)
                            .map(meant -> "; did you mean " + meant + "?")
                            .orElse("."));
        }
    }

    String name(Exchange.Call call) {
        Signature signature = signature(call);
        return signature == null ? call.protocol() + ":" + call.method() : signature.name();
    }

    String name(Effect.Push push) {
        return push.protocolName() + "." + push.methodName();
    }

    @Nullable
    Encoding encoding(Exchange.Call call) {
        return plugins == null
                ? null
                : plugins.engine()
                        .encoding(
                                call.protocol(),
                                call.peer().entrance(),
                                call.peer().minorVersion());
    }

    Body parameters(Exchange.Call call) {
        return arguments(
                signature(call), call.body(), encoding(call), call.peer().entrance() == Entrance.AUTH);
    }

    Body parameters(Effect.Push push) {
        if (plugins == null) {
            return hidden(push.body());
        }
        Engine engine = plugins.engine();
        Encoding plain = engine.encoding(push.protocol(), Entrance.SECURE, 0).withStructureHeaders(false);
        Signature signature = engine.push(push.protocol(), push.method()).orElse(null);
        // Headers carry revisions, without which newer fields are not sent.
        byte[] withHeaders = push.bodyWithHeaders();
        return withHeaders == null
                ? arguments(signature, push.body(), plain, false)
                : arguments(signature, withHeaders, plain.withStructureHeaders(true), false);
    }

    Body reply(Exchange exchange, Exchange.Success success) {
        if (!(exchange.cause() instanceof Exchange.Call call)) {
            return new Body.Empty();
        }
        Signature signature = signature(call);
        if (signature == null || signature.returnsVoid()) {
            return success.body().length == 0 ? new Body.Empty() : hidden(success.body());
        }
        Declared type = Declared.of(signature.source().getAnnotatedReturnType());
        try {
            Object value = signature.result().decode(success.body(), Objects.requireNonNull(encoding(call)));
            return isLogin(call) && value instanceof byte[]
                    ? hidden(success.body())
                    : new Body.Reply(type, signature.result(), value);
        } catch (RuntimeException e) {
            return hidden(success.body());
        }
    }

    /** Why a handler failed. An exception's message may repeat what the call gave it. */
    String detail(Exchange exchange, Exchange.Failed failed) {
        String detail = Secrets.mask(failed.detail());
        if (exchange.cause() instanceof Exchange.Call call && parameters(call) instanceof Body.Arguments arguments) {
            Blanker blanker = new Blanker(Objects.requireNonNull(encoding(call)));
            if (arguments.blanked(blanker) == null) {
                return "";
            }
            for (String secret : blanker.texts()) {
                detail = secret.isEmpty() ? detail : detail.replace(secret, JsonValues.MASK);
            }
        }
        return detail;
    }

    /** A call's bytes with every secret emptied, or null if that cannot be done. */
    byte @Nullable [] withoutSecrets(Exchange.Call call) {
        Body body = parameters(call);
        if (!(body instanceof Body.Arguments arguments)) {
            return ((Body.Undecoded) body).bytes();
        }
        Encoding encoding = Objects.requireNonNull(encoding(call));
        Blanker blanker = new Blanker(encoding);
        Object[] blanked = arguments.blanked(blanker);
        if (blanked == null || (isLogin(call) && arguments.rest().length > 0)) {
            return null;
        }
        return blanker.foundSecrets() ? arguments.encode(blanked, new NexWriter(encoding)) : call.body();
    }

    @Override
    public void close() {
        if (plugins != null) {
            plugins.close();
        }
    }

    private @Nullable Signature signature(Exchange.Call call) {
        Route route = plugins == null ? null : plugins.engine().route(call.protocol(), call.method());
        return route == null ? null : route.signature();
    }

    private static Body arguments(
            @Nullable Signature signature, byte[] bytes, @Nullable Encoding encoding, boolean beforeLogin) {
        if (signature == null || encoding == null) {
            return hidden(bytes);
        }
        List<Parameter> parameters = Stream.of(signature.source().getParameters())
                .skip(signature.supplied().size())
                .toList();
        boolean login = LOGIN_PROTOCOLS.contains(signature.protocol());
        if (login && parameters.stream().anyMatch(parameter -> parameter.getType() == byte[].class)) {
            return hidden(bytes);
        }
        try {
            NexReader in = new NexReader(bytes, encoding);
            Object[] values = signature.parameters().read(in);
            return new Body.Arguments(parameters, signature.parameters(), values, in.raw(in.remaining()));
        } catch (RuntimeException e) {
            // Not only DecodeException: a plugin's own codecs and constructors run here.
            boolean risky = login
                    || beforeLogin
                    || parameters.stream()
                            .anyMatch(
                                    each -> Declared.of(each.getAnnotatedType()).mayHoldSecret());
            return risky ? hidden(bytes) : new Body.Undecoded(bytes.length, bytes);
        }
    }

    private static boolean isLogin(Exchange.Call call) {
        return LOGIN_PROTOCOLS.contains(call.protocol());
    }

    private static Body hidden(byte[] bytes) {
        return new Body.Undecoded(bytes.length, null);
    }
}
