package org.nexq.internal.front.dispatch;

import java.util.Locale;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.ToWorker;

/** An event on its way to one plugin. */
final class EventTask extends Task {
    final String plugin;
    final Event event;
    int failures;
    long retryAtNs;
    private final Target target;

    EventTask(String plugin, Event event, Target target) {
        this.plugin = plugin;
        this.event = event;
        this.target = target;
    }

    /** Whether a plugin relies on it to clean up, so that it is worth another attempt. */
    boolean cleansUp() {
        return event instanceof Event.Closed || event instanceof Event.ConnectionsLost;
    }

    @Override
    Target target() {
        return target;
    }

    @Override
    int weight() {
        return 0;
    }

    @Override
    String name() {
        return event instanceof Event.Job job
                ? "the job " + job.name() + " of " + plugin
                : "the " + event.type().name().toLowerCase(Locale.ROOT).replace('_', ' ') + " event of " + plugin;
    }

    @Override
    void encode(EnvelopeWriter out, int slot) {
        new ToWorker.RunEvent(slot, ticket, plugin, event).encode(out);
    }
}
