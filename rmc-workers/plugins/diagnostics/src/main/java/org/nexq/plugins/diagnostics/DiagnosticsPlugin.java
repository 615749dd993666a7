package org.nexq.plugins.diagnostics;

import org.nexq.api.Notifications;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;
import org.nexq.api.SetupException;
import org.slf4j.Logger;

/** Lets any client echo, sleep, and crash or hang a worker. It refuses to start where other machines could call it. */
public final class DiagnosticsPlugin implements Plugin {
    record Settings(boolean allowPublic) {}

    @Override
    public String name() {
        return "diagnostics";
    }

    @Override
    public void setup(Setup setup) {
        if (!setup.settings(new Settings(false)).allowPublic() && !setup.loopbackOnly()) {
            throw new SetupException(
                    "The diagnostics plugin lets anybody crash a worker, and this server listens beyond"
                            + " loopback. Remove it from plugins, or set settings.diagnostics.allow-public to true.");
        }
        Logger log = setup.context().logger();
        setup.onStart(() -> log.warn("The diagnostics plugin is on: any client can crash or hang this worker"));
        setup.serve(new Diagnostics(setup.push(Notifications.class)));
    }
}
