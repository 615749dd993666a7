package org.nexq.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A field that is on the wire from a revision of its structure on. The revision is the number in the structure's
 * header, and 0 where there are no headers.
 *
 * @see WritesRevision
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Revision {
    /** The first revision that has it. */
    int value();

    /** If set, the NEX version from which the field is there whatever the revision. */
    String orSince() default "";
}
