package org.nexq.internal.launcher.inspect.trace;

import java.lang.reflect.Parameter;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Endpoint;
import org.nexq.internal.engine.call.MethodSignature;
import org.nexq.internal.engine.call.ServedMethod;
import org.nexq.internal.engine.setup.PluginHost;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.log.Secrets;
import org.nexq.internal.reflect.DeclaredType;
import org.nexq.internal.reflect.Records;
import org.nexq.model.Encoding;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;
import org.nexq.model.ResultCode;

/** Reads bodies with the plugins' own records. Whatever it cannot read, it treats as if it might be a secret. */
public final class Decoder {
    /** Ticket granting and account management, whose bytes are not shown whatever a plugin says about them. */
    private static final Set<Integer> LOGIN_PROTOCOLS = Set.of(10, 25);

    private final Function<String, @Nullable PluginHost> hosts;
    private final boolean reveals;

    /** With {@code reveals}, no bytes are hidden. */
    public Decoder(Function<String, @Nullable PluginHost> hosts, boolean reveals) {
        this.hosts = hosts;
        this.reveals = reveals;
    }

    boolean reveals() {
        return reveals;
    }

    String name(Exchange.Call call) {
        MethodSignature signature = signature(call);
        if (signature != null) {
            return signature.name();
        }
        return call.sentName().isEmpty()
                ? call.protocol() + ":" + Integer.toUnsignedString(call.method())
                : call.sentName();
    }

    /** The error of a failure, or of a reply that starts with one, as a refused login does. */
    @Nullable
    ResultCode error(Exchange exchange) {
        if (exchange.outcome() instanceof Exchange.Success success
                && reply(exchange, success) instanceof Body.Reply reply) {
            Object first = reply.value();
            while (!(first instanceof ResultCode)
                    && first instanceof Record
                    && first.getClass().getRecordComponents().length > 0) {
                first = Records.valueOf(first.getClass().getRecordComponents()[0], first);
            }
            return first instanceof ResultCode code && code.isError() ? code : null;
        }
        return exchange.outcome() instanceof Exchange.Failed failed ? failed.error() : null;
    }

    /** Whether a call is a player's login, also one that was refused before its account was looked up. */
    boolean isLoginOf(Exchange.Call call, long pid) {
        return call.loginPid() == pid
                || (call.peer().endpoint() == Endpoint.AUTH
                        && isLogin(call)
                        && parameters(call) instanceof Body.Arguments arguments
                        && arguments.values().length > 0
                        && String.valueOf(arguments.values()[0]).equals(Long.toUnsignedString(pid)));
    }

    String name(Effect.Push push) {
        return push.methodName().isEmpty()
                ? push.protocol() + ":" + Integer.toUnsignedString(push.method())
                : push.protocolName() + "." + push.methodName();
    }

    @Nullable
    Encoding encoding(Exchange.Call call) {
        PluginHost host = hostOf(call);
        return host == null
                ? null
                : host.encoding(
                        call.protocol(), call.peer().endpoint(), call.peer().minorVersion());
    }

    Body parameters(Exchange.Call call) {
        return arguments(
                signature(call), call.body(), encoding(call), call.peer().endpoint() == Endpoint.AUTH);
    }

    Body parameters(Exchange exchange, Effect.Push push) {
        PluginHost host = hostOf(exchange.cause());
        if (host == null) {
            return hidden(push.body());
        }
        Encoding plain = host.encoding(push.protocol(), Endpoint.SECURE, 0).withStructureHeaders(false);
        MethodSignature signature = host.push(push.protocol(), push.method()).orElse(null);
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
        MethodSignature signature = signature(call);
        if (signature == null || signature.returnsVoid()) {
            return success.body().length == 0 ? new Body.Empty() : hidden(success.body());
        }
        DeclaredType type = DeclaredType.of(signature.source().getAnnotatedReturnType());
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
            SecretRedactor redactor = new SecretRedactor(Objects.requireNonNull(encoding(call)));
            if (arguments.blanked(redactor) == null) {
                return "";
            }
            for (String secret : redactor.texts()) {
                detail = secret.isEmpty() ? detail : detail.replace(secret, JsonValues.MASK);
            }
        }
        return detail;
    }

    /** A call's bytes with every secret emptied, or null if that cannot be done. */
    byte @Nullable [] withoutSecrets(Exchange.Call call) {
        Body body = parameters(call);
        if (!(body instanceof Body.Arguments arguments)) {
            return ((Body.Undecoded) body).mayHoldSecret() ? null : call.body();
        }
        Encoding encoding = Objects.requireNonNull(encoding(call));
        SecretRedactor redactor = new SecretRedactor(encoding);
        Object[] blanked = arguments.blanked(redactor);
        if (blanked == null || (isLogin(call) && arguments.rest().length > 0)) {
            return null;
        }
        return redactor.foundSecrets() ? arguments.encode(blanked, new NexWriter(encoding)) : call.body();
    }

    private @Nullable PluginHost hostOf(Exchange.Cause cause) {
        return hosts.apply(cause.game());
    }

    private @Nullable MethodSignature signature(Exchange.Call call) {
        PluginHost host = hostOf(call);
        ServedMethod route = host == null ? null : host.route(call.protocol(), call.method());
        return route == null ? null : route.signature();
    }

    private Body arguments(
            @Nullable MethodSignature signature, byte[] bytes, @Nullable Encoding encoding, boolean beforeLogin) {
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
                            .anyMatch(each ->
                                    DeclaredType.of(each.getAnnotatedType()).mayHoldSecret());
            return risky ? hidden(bytes) : new Body.Undecoded(bytes, false, true);
        }
    }

    private static boolean isLogin(Exchange.Call call) {
        return LOGIN_PROTOCOLS.contains(call.protocol());
    }

    private Body hidden(byte[] bytes) {
        return new Body.Undecoded(bytes, true, reveals);
    }
}
