package org.nexq.internal.envelope;

/** Work for a plugin that no client asked for. A connection's events run in order with its calls. */
public sealed interface Event {
    /** What a plugin can listen for. Jobs are registered by name instead. */
    enum Type {
        CONNECTED,
        CLOSED,
        CONNECTIONS_LOST,
        VERDICT,
        JOB
    }

    /** Why a connection ended. */
    enum Ending {
        DISCONNECTED,
        TIMED_OUT,
        KICKED,
        REPLACED,
        OVER_LIMIT,
        PROTOCOL_ERROR,
        SHUTDOWN,
        NODE_LOST
    }

    Type type();

    void write(EnvelopeWriter out);

    static Event read(EnvelopeReader in) {
        return switch (in.constant(Type.values())) {
            case CONNECTED -> new Connected(Peer.read(in));
            case CLOSED -> new Closed(DirectoryEntry.read(in), in.constant(Ending.values()));
            case CONNECTIONS_LOST -> new ConnectionsLost(in.number(), in.number());
            case VERDICT -> new Verdict(in.number(), in.number(), in.number(), in.flag());
            case JOB -> new Job(in.text());
        };
    }

    /** A secure connection has opened. */
    record Connected(Peer peer) implements Event {
        @Override
        public Type type() {
            return Type.CONNECTED;
        }

        @Override
        public void write(EnvelopeWriter out) {
            peer.write(out.constant(type()));
        }
    }

    /** A secure connection has ended, and so has its last call. The front makes three attempts. */
    record Closed(DirectoryEntry entry, Ending ending) implements Event {
        @Override
        public Type type() {
            return Type.CLOSED;
        }

        @Override
        public void write(EnvelopeWriter out) {
            entry.write(out.constant(type()));
            out.constant(ending);
        }
    }

    /**
     * Every connection with an id from {@code first} to {@code last}, inclusive, has ended, perhaps without a close
     * event: its front has restarted or its node is gone. Ids are positive. The front makes three attempts.
     */
    record ConnectionsLost(long first, long last) implements Event {
        @Override
        public Type type() {
            return Type.CONNECTIONS_LOST;
        }

        @Override
        public void write(EnvelopeWriter out) {
            out.constant(type()).number(first).number(last);
        }
    }

    /** What became of a tracked push. One to somebody offline is lost, with 0 for whichever id is not known. */
    record Verdict(long connection, long pid, long token, boolean acknowledged) implements Event {
        @Override
        public Type type() {
            return Type.VERDICT;
        }

        @Override
        public void write(EnvelopeWriter out) {
            out.constant(type()).number(connection).number(pid).number(token).flag(acknowledged);
        }
    }

    /** A scheduled job is due. Its runs never overlap on one node. */
    record Job(String name) implements Event {
        @Override
        public Type type() {
            return Type.JOB;
        }

        @Override
        public void write(EnvelopeWriter out) {
            out.constant(type()).text(name);
        }
    }
}
