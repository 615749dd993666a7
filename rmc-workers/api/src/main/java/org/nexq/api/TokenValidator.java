package org.nexq.api;

import org.nexq.model.AnyData;

/**
 * The hook that tells whose token a console shows at login. Supplying it turns plain Login off. It is called from
 * handlers, and may block.
 *
 * <p>From NEX 4 the token is all the proof that a player gives, so a validator must never take its word on trust.
 */
@FunctionalInterface
public interface TokenValidator {
    /**
     * Returns the pid that a token was issued to.
     *
     * @throws NexException to refuse it, with the result that the player gets
     */
    long validate(String token);

    /**
     * Validates the token in an {@code AuthenticationInfo}, {@code NintendoLoginData} or {@code AccountExtraInfo}, and
     * refuses anything else. Override it for a game that logs in with a structure of its own.
     */
    default long validate(AnyData loginData) {
        return validate(LoginData.token(loginData));
    }
}
