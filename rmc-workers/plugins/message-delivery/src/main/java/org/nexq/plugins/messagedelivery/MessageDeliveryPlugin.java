package org.nexq.plugins.messagedelivery;

import org.nexq.api.Gatherings;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;

/** Passes messages between players who are online. A message to a gathering needs the {@link Gatherings} hook. */
public final class MessageDeliveryPlugin implements Plugin {
    @Override
    public String name() {
        return "message-delivery";
    }

    @Override
    public void setup(Setup setup) {
        setup.serve(new MessageDelivery(setup));
    }
}
