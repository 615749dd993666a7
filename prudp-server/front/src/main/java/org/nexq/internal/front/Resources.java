package org.nexq.internal.front;

import java.util.ArrayDeque;
import org.nexq.internal.process.RoleLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a front has opened. They are closed in reverse order, and the front's lock last. */
final class Resources {
    private static final Logger LOG = LoggerFactory.getLogger(Resources.class);

    private record Entry(AutoCloseable resource, boolean transferable) {}

    private final ArrayDeque<Entry> open = new ArrayDeque<>();

    /** Adds a resource that is closed even after a handover. */
    <T extends AutoCloseable> T add(T resource) {
        open.push(new Entry(resource, false));
        return resource;
    }

    /** Adds a resource that must not be closed after a handover, since the new front uses its sockets or files. */
    <T extends AutoCloseable> T addTransferable(T resource) {
        open.push(new Entry(resource, true));
        return resource;
    }

    void addLock(RoleLock lock) {
        open.addLast(new Entry(lock, false));
    }

    /** Forgets the resources that a handover has passed to the new front. */
    void forgetTransferred() {
        open.removeIf(Entry::transferable);
    }

    void closeAll() {
        while (!open.isEmpty()) {
            try {
                open.pop().resource().close();
            } catch (Exception e) {
                LOG.warn("A part of the front did not close cleanly.", e);
            }
        }
    }
}
