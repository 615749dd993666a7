package org.nexq.internal.reflect;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Calls plugins' methods by reflection. */
public final class Invocations {
    private Invocations() {}

    /** As {@link Method#invoke}, but it throws what the method threw, with no wrapper around it. */
    public static Object invoke(Method method, Object target, Object[] arguments) throws Exception {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof Exception exception ? exception : e;
        }
    }
}
