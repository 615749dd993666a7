package org.nexq.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Names the RMC protocol of a type's {@link Method}s. On a class it makes a <em>service</em>, for {@link
 * Handlers#serve}; on an interface it describes what the server sends to clients, for {@link Setup#push}. Several
 * services may share a protocol.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Protocol {
    /** The protocol id, from 0 to 65535. */
    int id();

    /** The name in logs, metrics and verbose RMC. The default is the type's simple name. */
    String name() default "";

    /** Where the methods are served. Elsewhere they answer {@code Core::NotImplemented}. */
    Endpoint[] endpoints() default Endpoint.SECURE;

    /**
     * Whether the service's methods may start over, so that a slow hook keeps nobody else waiting. When a {@linkplain
     * Context#hook hook} takes longer than 10 ms, the method's work so far is undone, and its transaction and serial
     * group are given up. Once the hook has answered, the method runs again, and gets that answer at once. Such a
     * method must change nothing outside NexQ before it has asked its last hook.
     */
    boolean restartable() default false;

    /**
     * Whether its methods may run side by side within their serial group, while they work on different {@linkplain
     * Context#enterPartition partitions} of it. The group's other handlers still run alone. It implies {@link
     * #restartable}, and has an effect only on PostgreSQL, for a method that is neither wrapped nor intercepted.
     */
    boolean partitioned() default false;
}
