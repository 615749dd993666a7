package org.nexq.internal.router.calls;

import java.util.Locale;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.ToWorker;

/** An event on its way to one plugin. */
public final class EventTask extends WorkerTask {
    final String plugin;
    final Event event;
    int failures;
    long retryAtNs;

    EventTask(String plugin, Event event, TaskTarget target) {
        this.plugin = plugin;
        this.event = event;
        this.target = target;
    }

    @Override
    public String name() {
        return event instanceof Event.Job job
                ? "the job " + job.name() + " of " + plugin
                : "the " + event.type().name().toLowerCase(Locale.ROOT).replace('_', ' ') + " event of " + plugin;
    }

    @Override
    public void encode(EnvelopeWriter out, int slot, int game) {
        new ToWorker.RunEvent(slot, sequence(), game, plugin, event).encode(out);
    }
}
