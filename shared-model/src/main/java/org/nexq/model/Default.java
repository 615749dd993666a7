package org.nexq.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The value of a number, boolean, string or enum that is absent from the wire, in place of zero or empty. An enum also
 * takes it for a number that none of its constants has.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE_USE)
public @interface Default {
    /** The value as text: {@code "1"}, {@code "0xFF"}, {@code "true"} or the name of a constant. */
    String value();
}
