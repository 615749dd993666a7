package org.nexq.api;

/**
 * The notice that connections have ended, perhaps without close events: their front has crashed or stopped, or the cluster has
 * lost their node. Their ids lie in one range, which holds no live connection of any node:
 *
 * <pre>{@code DELETE FROM seats WHERE connection_id BETWEEN ? AND ?}</pre>
 */
public interface ConnectionsLost {
    /** Returns the lowest id of the range. */
    long firstConnectionId();

    /** Returns the highest id of the range. */
    long lastConnectionId();
}
