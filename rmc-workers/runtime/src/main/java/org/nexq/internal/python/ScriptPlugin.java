package org.nexq.internal.python;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Plugin;
import org.nexq.api.Protocol;
import org.nexq.api.Setup;
import org.nexq.internal.config.PythonConfig;
import org.nexq.internal.engine.call.ApiViews;
import org.nexq.internal.engine.call.MethodSignature;
import org.nexq.internal.engine.setup.ScriptSetup;
import org.nexq.model.Raw;
import org.nexq.model.Secret;

/** A script as a plugin. Every pool learns its methods from the image, and only its own starts an interpreter. */
public final class ScriptPlugin implements Plugin {
    /** Ticket granting, the secure connection and account management carry tokens, which the trace must not show. */
    private static final Set<Integer> LOGIN_PROTOCOLS = Set.of(10, 11, 25);

    private final String name;
    private final PythonConfig script;
    private final ScriptImage image;
    private final Path launcher;

    public ScriptPlugin(String name, PythonConfig script, ScriptImage image, Path launcher) {
        this.name = name;
        this.script = script;
        this.image = image;
        this.launcher = launcher;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public void setup(Setup api) {
        ScriptSetup setup = (ScriptSetup) api;
        KnownPlayers players = new KnownPlayers(name, setup.context(), setup.services());
        Bridge bridge = new Bridge(
                name, script.stateless() ? null : players, setup.context().logger(), setup.services());
        Methods methods = new Methods(bridge);
        List<MethodSignature> shapes = MethodSignature.allOf(Methods.class);
        for (ScriptImage.ScriptMethod method : image.methods()) {
            setup.serve(
                    methods,
                    shapes.get(LOGIN_PROTOCOLS.contains(method.protocol()) ? 1 : 0)
                            .as(
                                    method.protocol(),
                                    method.method(),
                                    method.protocolName(),
                                    method.methodName(),
                                    method.endpoints(),
                                    method.oneWay()));
        }
        setup.onClose(closed -> bridge.close(ApiViews.peerOf(closed.session())));
        setup.onStart(() -> bridge.start(
                () -> ScriptImage.start(name, script, launcher, "run", ProcessBuilder.Redirect.PIPE), image));
        setup.onStop(bridge::stop);
    }

    /** The two shapes of a script's methods. Their ids are replaced. */
    @Protocol(id = 0)
    @SuppressWarnings("UnusedMethod") // The engine finds them by their annotations.
    private record Methods(Bridge bridge) {
        @Method(1)
        @Raw
        byte[] open(Call call, @Raw byte[] request) throws IOException, InterruptedException {
            return bridge.call(call, request);
        }

        @Method(2)
        @Secret
        @Raw
        byte[] secret(Call call, @Secret @Raw byte[] request) throws IOException, InterruptedException {
            return bridge.call(call, request);
        }
    }
}
