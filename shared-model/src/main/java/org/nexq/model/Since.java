package org.nexq.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** A field or parameter that is on the wire from a NEX version on. Several conditions on one field must all hold. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.PARAMETER})
public @interface Since {
    /** The first version that has it, such as {@code "3.5"}. */
    String value();
}
