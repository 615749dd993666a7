package org.nexq.internal.engine.call;

import java.lang.reflect.UndeclaredThrowableException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Call;
import org.nexq.api.Next;
import org.nexq.internal.reflect.Invocations;
import org.nexq.model.DecodeException;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/**
 * One method of a service, as a function from a request's bytes to a reply's.
 *
 * @param wrapped what a wrapper reaches through its {@link Next}
 */
public record Handler(
        String plugin,
        Object service,
        MethodSignature signature,
        @Nullable String serialGroup,
        @Nullable Handler wrapped) {

    public Handler around(Handler inner) {
        return new Handler(plugin, service, signature, serialGroup, inner);
    }

    public Handler inGroup(@Nullable String group) {
        return new Handler(plugin, service, signature, group, wrapped);
    }

    public Handler innermost() {
        return wrapped == null ? this : wrapped.innermost();
    }

    boolean nonBlocking() {
        return signature.nonBlocking() && (wrapped == null || wrapped.nonBlocking());
    }

    /** Such as {@code greeter (Greeter.greet())}. */
    public String owner() {
        return plugin + " (" + signature.place() + ")";
    }

    void handle(HandlerRunner runner, byte[] body, int offset, int length, NexWriter out) throws Exception {
        if (signature.restartable()) {
            runner.restartable(() -> handleOnce(runner, body, offset, length, out));
        } else {
            handleOnce(runner, body, offset, length, out);
        }
    }

    private void handleOnce(HandlerRunner runner, byte[] body, int offset, int length, NexWriter out) throws Exception {
        NexReader in = new NexReader(body, offset, length, out.encoding());
        Object[] arguments = signature.parameters().read(in);
        List<Class<?>> supplied = signature.supplied();
        if (!supplied.isEmpty()) {
            Object[] all = new Object[supplied.size() + arguments.length];
            for (int i = 0; i < supplied.size(); i++) {
                all[i] = supplied.get(i) == Call.class || wrapped == null
                        ? runner.activeCall()
                        : new Proceeding(
                                signature,
                                wrapped,
                                runner,
                                runner.activeCall(),
                                body,
                                offset,
                                length,
                                in.remaining(),
                                out);
            }
            System.arraycopy(arguments, 0, all, supplied.size(), arguments.length);
            arguments = all;
        }
        Object result = invoke(arguments);
        if (!signature.returnsVoid()) {
            signature.result().write(out, result);
        }
    }

    private Object invoke(Object[] arguments) throws Exception {
        // Libraries look for their parts through the context class loader.
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(service.getClass().getClassLoader());
        try {
            return Invocations.invoke(signature.source(), service, arguments);
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    /**
     * A wrapper's {@link Next}. The request's last {@code unread} bytes are parameters that the wrapper does not
     * declare.
     */
    @SuppressWarnings("NullAway") // It does not follow a nullable type argument to the methods of Next.
    private record Proceeding(
            MethodSignature wrapper,
            Handler inner,
            HandlerRunner runner,
            ActiveCall call,
            byte[] body,
            int offset,
            int length,
            int unread,
            NexWriter reply)
            implements Next<@Nullable Object> {

        @Override
        public @Nullable Object proceed() {
            return run(body, offset, length);
        }

        @Override
        public @Nullable Object proceedWith(@Nullable Object... arguments) {
            NexWriter request = new NexWriter(reply.encoding());
            wrapper.parameters().write(request, arguments);
            request.raw(body, offset + length - unread, unread);
            return run(request.array(), 0, request.size());
        }

        private @Nullable Object run(byte[] request, int from, int count) {
            NexWriter result = new NexWriter(reply.encoding());
            try {
                call.scope().attempt(() -> inner.handle(runner, request, from, count, result));
            } catch (RuntimeException e) {
                throw e;
            } catch (Exception e) {
                throw new UndeclaredThrowableException(e);
            }
            if (wrapper.returnsVoid()) {
                reply.reset(reply.encoding()).raw(result.array(), 0, result.size());
                return null;
            }
            try {
                return wrapper.result().read(new NexReader(result.array(), 0, result.size(), result.encoding()));
            } catch (DecodeException e) {
                throw new IllegalStateException(
                        wrapper.place() + " does not return what " + inner.owner() + " does: " + e.getMessage());
            }
        }
    }
}
