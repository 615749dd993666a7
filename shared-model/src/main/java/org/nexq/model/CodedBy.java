package org.nexq.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Hands a value, or every value of a type, to a hand-written codec. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE_USE)
public @interface CodedBy {
    /** The codec. It needs a constructor without parameters, and one instance serves all threads. */
    Class<? extends Codec<?>> value();
}
