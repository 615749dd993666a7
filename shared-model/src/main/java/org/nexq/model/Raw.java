package org.nexq.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** A {@code byte[]} with no length before it: all that is left of the structure or message, or a fixed size. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE_USE)
public @interface Raw {
    /** The fixed size in bytes; by default, all that is left. */
    int value() default -1;
}
