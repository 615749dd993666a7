package org.nexq.api;

import org.jspecify.annotations.Nullable;

/**
 * The method that a {@linkplain Handlers#wrap wrapper} wraps. Values cross as their encoding, so the wrapper may declare
 * types of its own, or only the first few parameters. If the wrapped method throws, its work is undone, so the wrapper
 * may catch the exception and go on.
 *
 * @param <R> the wrapper's return type. A {@code void} wrapper takes a {@code Next<Void>}, and the wrapped method's
 *     reply goes to the client unchanged.
 */
public interface Next<R extends @Nullable Object> {
    /** Runs the wrapped method on the request as it arrived, and returns its result. */
    R proceed();

    /** Runs the wrapped method with these values in place of the request parameters that the wrapper declares. */
    R proceedWith(@Nullable Object... arguments);
}
