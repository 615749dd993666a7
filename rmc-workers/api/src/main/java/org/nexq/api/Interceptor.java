package org.nexq.api;

/** Runs around every call to every plugin, within the call's transaction: for bans, audits and the like. */
@FunctionalInterface
public interface Interceptor {
    /**
     * Lets the call go on by running {@code handler}, exactly once, or refuses it by throwing a {@link org.nexq.model.NexException}.
     * If the handler throws, the call fails even when the exception is caught here; throw another to change the error.
     */
    void intercept(Call call, Task handler) throws Exception;

    /** Returns whether this never waits. If it may, {@linkplain Method#nonBlocking non-blocking} methods count as blocking. */
    default boolean nonBlocking() {
        return false;
    }
}
