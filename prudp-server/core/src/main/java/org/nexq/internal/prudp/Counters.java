package org.nexq.internal.prudp;

/** An engine's totals since it began. Read them on the engine's thread. */
public final class Counters {
    private final long[] dropped = new long[Drop.values().length];
    private final long[] closed = new long[CloseReason.values().length];
    long opened;
    long packetsIn;
    long packetsOut;
    long bytesIn;
    long bytesOut;
    long resends;
    long roundTrips;
    long roundTripNs;

    public long dropped(Drop reason) {
        return dropped[reason.ordinal()];
    }

    public long closed(CloseReason reason) {
        return closed[reason.ordinal()];
    }

    public long opened() {
        return opened;
    }

    public long packetsIn() {
        return packetsIn;
    }

    public long packetsOut() {
        return packetsOut;
    }

    public long bytesIn() {
        return bytesIn;
    }

    public long bytesOut() {
        return bytesOut;
    }

    public long resends() {
        return resends;
    }

    /** How many round trips were measured. */
    public long roundTrips() {
        return roundTrips;
    }

    /** The sum of the measured round trips. */
    public long roundTripNs() {
        return roundTripNs;
    }

    void count(Drop reason) {
        dropped[reason.ordinal()]++;
    }

    void count(CloseReason reason) {
        closed[reason.ordinal()]++;
    }
}
