package org.nexq.internal.envelope;

/** Who a push is for. */
public sealed interface Audience {
    void write(EnvelopeWriter out);

    static Audience read(EnvelopeReader in) {
        int tag = in.integer();
        return switch (tag) {
            case 0 -> new OneConnection(in.number());
            case 1 -> new Player(in.number());
            case 2 -> new Topic(in.text());
            default -> throw EnvelopeReader.unknown("audience", tag);
        };
    }

    record OneConnection(long connection) implements Audience {
        @Override
        public void write(EnvelopeWriter out) {
            out.integer(0).number(connection);
        }
    }

    /** A player's newest connection. */
    record Player(long pid) implements Audience {
        @Override
        public void write(EnvelopeWriter out) {
            out.integer(1).number(pid);
        }
    }

    record Topic(String name) implements Audience {
        @Override
        public void write(EnvelopeWriter out) {
            out.integer(2).text(name);
        }
    }
}
