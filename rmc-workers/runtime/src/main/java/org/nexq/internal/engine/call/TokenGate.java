package org.nexq.internal.engine.call;

import org.jspecify.annotations.Nullable;
import org.nexq.api.Endpoint;
import org.nexq.api.Task;
import org.nexq.api.TokenValidator;
import org.nexq.internal.envelope.CallEnvelope;
import org.nexq.internal.envelope.Effect;
import org.nexq.model.AnyData;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/**
 * Refuses calls from a player whose token the validator has not accepted.
 *
 * <p>Plugins get the validator wrapped in a gate. The gate thus sees RegisterEx validate a token, whichever plugin
 * serves that method and however its parameters are laid out.
 */
public final class TokenGate implements TokenValidator {
    private static final int SECURE_CONNECTION = 11;
    private static final int REGISTER_EX = 4;
    private static final ThreadLocal<@Nullable CallEnvelope> SERVING = new ThreadLocal<>();

    private final TokenValidator validator;
    private final PluginServices services;

    public TokenGate(TokenValidator validator, PluginServices services) {
        this.validator = validator;
        this.services = services;
    }

    /** Whether a call comes from a player who is online, and so need not go through {@link #serve}. */
    static boolean isAdmitted(CallEnvelope call) {
        return call.endpoint() == Endpoint.SECURE && call.proof() == null;
    }

    /** Whether this thread is running a handler on the auth endpoint. */
    static boolean isServingLogin() {
        CallEnvelope call = SERVING.get();
        return call != null && call.endpoint() == Endpoint.AUTH;
    }

    /** Runs a call's handler, or throws if its caller may not be served. */
    static void serve(CallEnvelope call, PluginServices services, Task handler) throws Exception {
        TokenValidator validator = services.hook(TokenValidator.class).orElse(null);
        if (call.proof() instanceof CallEnvelope.HppProof hpp) {
            if (validator != null && validator.validate(hpp.token()) != call.pid()) {
                throw new NexException(
                        ResultCode.AUTHENTICATION_PRINCIPAL_ID_UNMATCHED, "the token is another player's");
            }
        } else if (call.proof() instanceof CallEnvelope.TokenDue) {
            if (validator == null) {
                // A reload has removed the validator since this player's login.
                services.emit(new Effect.TokenShown(call.connection()), 0);
            } else if (call.protocol() != SECURE_CONNECTION || call.method() != REGISTER_EX) {
                throw new NexException(
                        ResultCode.AUTHENTICATION_VALIDATION_FAILED, "RegisterEx must show a token first");
            }
        }
        SERVING.set(call);
        try {
            handler.run();
        } finally {
            SERVING.set(null);
        }
    }

    @Override
    public long validate(String token) {
        return accepted(validator.validate(token));
    }

    @Override
    public long validatePassword(String name, String password) {
        return accepted(validator.validatePassword(name, password));
    }

    @Override
    public long validate(AnyData loginData) {
        return accepted(validator.validate(loginData));
    }

    private long accepted(long owner) {
        CallEnvelope call = SERVING.get();
        if (call != null && call.proof() instanceof CallEnvelope.TokenDue && call.pid() == owner) {
            services.emit(new Effect.TokenShown(call.connection()), 0);
        }
        return owner;
    }
}
