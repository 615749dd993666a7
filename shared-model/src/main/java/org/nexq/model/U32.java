package org.nexq.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** An unsigned 32-bit integer, held in a {@code long} or an enum. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE_USE)
public @interface U32 {
    /** If set, this width holds only below that NEX version, and a wider mark or the Java type's from there on. */
    String before() default "";
}
