package org.nexq.examples.supermariomaker;

import java.util.Map;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;

/** Adds the game's own methods to the stock DataStore, which stores the courses. */
public final class SuperMarioMakerPlugin implements Plugin {
    @Override
    public String name() {
        return "super-mario-maker";
    }

    @Override
    public void setup(Setup setup) {
        setup.serve(new Stars(setup.context()));
        setup.serve(setup.settings(new ApplicationConfig(Map.of(), Map.of())));
    }
}
