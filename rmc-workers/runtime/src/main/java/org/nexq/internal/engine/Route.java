package org.nexq.internal.engine;

import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.envelope.Entrance;
import org.nexq.model.Encoding;

/** A method as it is finally served, after every plugin has added, removed, replaced and wrapped. */
public final class Route {
    private final Handler handler;
    private final Handler innermost;
    private final String name;
    private final boolean nonBlocking;
    private final Encodings.Pair encodings;
    private final AtomicBoolean metUndecodable = new AtomicBoolean();

    Route(Handler handler, boolean interceptorsMayBlock, Encodings encodings) {
        this.handler = handler;
        innermost = handler.innermost();
        name = innermost.signature().name();
        nonBlocking = handler.nonBlocking() && !interceptorsMayBlock;
        this.encodings = encodings.of(innermost.signature().protocol());
    }

    /** The signature of the method itself, not of its wrappers. */
    public Signature signature() {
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

    public boolean serves(Entrance entrance) {
        return signature().endpoints().contains(Views.endpoint(entrance));
    }

    public Encoding encoding(Entrance entrance, int minorVersion) {
        return encodings.pick(entrance, minorVersion);
    }

    boolean nonBlocking() {
        return nonBlocking;
    }

    Handler handler() {
        return handler;
    }

    /** True once: for the first request whose parameters did not decode. */
    boolean firstUndecodable() {
        return !metUndecodable.getAndSet(true);
    }
}
