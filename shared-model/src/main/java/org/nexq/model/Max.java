package org.nexq.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The most that a peer may send: entries of a list or map, bytes of a buffer, or characters (not bytes) of a string.
 * Writing is not limited.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE_USE)
public @interface Max {
    /** The limit, inclusive. */
    int value();
}
