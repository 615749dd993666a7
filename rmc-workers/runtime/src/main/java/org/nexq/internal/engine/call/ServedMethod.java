package org.nexq.internal.engine.call;

import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Endpoint;
import org.nexq.internal.control.Registration;
import org.nexq.model.Encoding;

/** A method as it is finally served, after every plugin has added, removed, replaced and wrapped. */
public final class ServedMethod {
    private final Handler handler;
    private final Handler innermost;
    private final String name;
    private final boolean nonBlocking;
    private final Encodings.Pair encodings;
    private final AtomicBoolean sawUndecodable = new AtomicBoolean();

    public ServedMethod(Handler handler, boolean interceptorsMayBlock, Encodings encodings) {
        this.handler = handler;
        innermost = handler.innermost();
        name = innermost.signature().name();
        nonBlocking = handler.nonBlocking() && !interceptorsMayBlock;
        this.encodings = encodings.of(innermost.signature().protocol());
    }

    /** The signature of the method itself, not of its wrappers. */
    public MethodSignature signature() {
        return innermost.signature();
    }

    public String plugin() {
        return innermost.plugin();
    }

    public @Nullable String serialGroup() {
        return innermost.serialGroup();
    }

    public String name() {
        return name;
    }

    boolean serves(Endpoint endpoint) {
        return signature().endpoints().contains(endpoint);
    }

    Encoding encoding(Endpoint endpoint, int minorVersion) {
        return encodings.pick(endpoint, minorVersion);
    }

    /** A wrapper may rely on having the serial group to itself. */
    public boolean isPartitioned() {
        return handler.equals(innermost) && signature().partitioned() && serialGroup() != null;
    }

    public boolean nonBlocking() {
        return nonBlocking;
    }

    public Registration.Method announcement(boolean onLaneThread, boolean sharesGroup) {
        MethodSignature own = signature();
        return new Registration.Method(
                own.protocol(),
                own.method(),
                own.protocolName(),
                own.methodName(),
                plugin(),
                own.endpoints(),
                own.oneWay(),
                onLaneThread,
                own.holdsPushes(),
                serialGroup(),
                sharesGroup);
    }

    Handler handler() {
        return handler;
    }

    /** True once: for the first request whose parameters did not decode. */
    boolean firstUndecodable() {
        return !sawUndecodable.getAndSet(true);
    }
}
