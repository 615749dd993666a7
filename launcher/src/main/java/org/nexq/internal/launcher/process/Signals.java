package org.nexq.internal.launcher.process;

import java.lang.reflect.Proxy;

/**
 * Signal handlers. A shutdown hook would not do: it cannot tell SIGHUP from SIGTERM, nor end with exit code 0. The JDK
 * keeps {@code sun.misc.Signal} for this purpose, but naming it draws a compiler warning that cannot be suppressed.
 */
public final class Signals {
    private Signals() {}

    /** Runs {@code action} on SIGTERM and on Ctrl-C. */
    public static void onStop(Runnable action) {
        on("TERM", action);
        on("INT", action);
    }

    /** Runs {@code action}, on a thread of its own, each time that the signal arrives. */
    public static void on(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Object proxy = Proxy.newProxyInstance(
                    Signals.class.getClassLoader(), new Class<?>[] {handler}, (self, method, arguments) -> {
                        if (method.getDeclaringClass() != handler) {
                            return method.invoke(action, arguments);
                        }
                        action.run();
                        return null;
                    });
            signal.getMethod("handle", signal, handler)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This JVM cannot handle SIG" + name, e);
        }
    }
}
