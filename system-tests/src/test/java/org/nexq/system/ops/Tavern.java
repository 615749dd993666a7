package org.nexq.system.ops;

import org.nexq.api.Counter;
import org.nexq.api.Method;
import org.nexq.api.Plugin;
import org.nexq.api.Protocol;
import org.nexq.api.Setup;
import org.nexq.model.U64;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A plugin that is careless with its players' text and secrets. */
@Protocol(id = Tavern.PROTOCOL)
public final class Tavern implements Plugin {
    static final int PROTOCOL = 170;
    static final int GREET = 1;
    static final int BRAWL = 2;
    static final int POUR = 3;

    private static final Logger LOG = LoggerFactory.getLogger(Tavern.class);

    public record Guest(String name, String token) {}

    /** The clock is the machine's, so the times of several workers compare. */
    public record Pint(
            @U64 long worker, @U64 long startNs, @U64 long endNs) {}

    private Counter pints;

    @Override
    public String name() {
        return "tavern";
    }

    @Override
    public void setup(Setup setup) {
        pints = setup.counter("pints", "Pints poured.");
        setup.serve(this);
    }

    @Method(GREET)
    public void greet(String name) {
        LOG.debug("Whispering to {}", name);
        LOG.info("Greeting {}", name);
    }

    @Method(BRAWL)
    public void brawl(String name, String token) {
        throw new IllegalStateException("Threw out " + new Guest(name, token));
    }

    @Method(POUR)
    public Pint pour() throws InterruptedException {
        long startNs = System.nanoTime();
        Thread.sleep(startNs % 4);
        pints.increment();
        return new Pint(ProcessHandle.current().pid(), startNs, System.nanoTime());
    }
}
