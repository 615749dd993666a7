package org.nexq.internal.config;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The default and the range of a key. An absent key with no default is 0 if it has this annotation, which suits only a
 * whole number. Without the annotation it is null if it is {@code @Nullable}, and otherwise an error.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
@interface Setting {
    /** The default, as it would be typed in the file. */
    String value() default "";

    /** The least number, count of bytes or count of milliseconds. */
    long min() default 1;

    long max() default Long.MAX_VALUE;

    /** Whether the number is a size, such as {@code 64KiB}. */
    boolean bytes() default false;
}
