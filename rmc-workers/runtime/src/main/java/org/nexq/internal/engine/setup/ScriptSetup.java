package org.nexq.internal.engine.setup;

import org.nexq.api.Setup;
import org.nexq.internal.engine.call.MethodSignature;
import org.nexq.internal.engine.call.PluginServices;

/** What a script's bridge needs beyond the api. Every {@link Setup} is one. */
public interface ScriptSetup extends Setup {
    /** Serves a method whose ids are known only at run time. */
    void serve(Object service, MethodSignature method);

    PluginServices services();
}
