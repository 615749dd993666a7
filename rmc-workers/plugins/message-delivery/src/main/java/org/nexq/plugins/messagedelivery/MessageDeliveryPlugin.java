package org.nexq.plugins.messagedelivery;

import org.nexq.api.Gatherings;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;

/** Passes messages between players who are online. A message to a gathering needs the {@link Gatherings} hook. */
public final class MessageDeliveryPlugin implements Plugin {
    /**
     * @param maxBytes the size of one message. The recipient's own replies wait while its packets are sent.
     * @param answer whether DeliverMessage gets a reply
     */
    record Settings(int maxBytes, boolean answer) {
        private static final int LARGEST = 16 * 1024;

        Settings {
            if (maxBytes < 1 || maxBytes > LARGEST) {
                throw new IllegalArgumentException("max-bytes must be from 1 to " + LARGEST);
            }
        }
    }

    @Override
    public String name() {
        return "message-delivery";
    }

    @Override
    public void setup(Setup setup) {
        Settings settings = setup.settings(new Settings(4096, false));
        MessageDelivery service = new MessageDelivery(setup, settings.maxBytes());
        setup.serve(settings.answer() ? new MessageDelivery.Answered(service) : service);
    }
}
