package org.nexq.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks one RMC method of a {@link Protocol}. Its parameters are the request and its result is the reply, in any types
 * that the record codec knows, with the same annotations. Bytes after the last parameter are ignored.
 *
 * <p>To answer with an error, throw a {@link org.nexq.model.NexException}. Any other exception is logged, and answered
 * with {@code Core::Exception}.
 *
 * <p>A {@link Call} may come before the request's parameters, and so may a {@link Next} in a {@linkplain Handlers#wrap
 * wrapper}. For several results, return a record marked {@link org.nexq.model.Inline}. To do the encoding by hand, take
 * and return a {@link org.nexq.model.Raw} {@code byte[]}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Method {
    /** The method id, from 0 to 32767. */
    int value();

    /** The name in logs, metrics and verbose RMC. The default is the Java name with a capital first letter. */
    String name() default "";

    /** Whether the client expects no answer, not even an error. */
    boolean oneWay() default false;

    /**
     * Whether the method never waits, which spares it the hand-over to a handler thread. While it runs its worker takes
     * no other call. It may push and write to the directory; reading the directory or using the store throws.
     */
    boolean nonBlocking() default false;

    /**
     * Whether pushes to the caller wait until the method has replied. That suits a reply which later pushes keep up to date:
     * a push that came first would be overwritten by the older reply.
     */
    boolean holdsPushes() default false;
}
