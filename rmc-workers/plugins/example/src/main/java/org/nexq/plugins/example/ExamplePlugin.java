package org.nexq.plugins.example;

import org.nexq.api.Plugin;
import org.nexq.api.Setup;

/** Serves the demo's one method. */
public final class ExamplePlugin implements Plugin {
    @Override
    public String name() {
        return "example";
    }

    @Override
    public void setup(Setup setup) {
        setup.serve(new Greeter());
    }
}
