package org.nexq.internal.prudp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.function.BooleanSupplier;

/** Carries packets between engines in virtual time. All that goes wrong follows from one random generator. */
final class VirtualNetwork {
    private record Event(long atNs, long order, Runnable action) {}

    long nowNs;
    boolean faulty;
    int lost;
    int doubled;
    int overtaken;
    int lostInOutages;

    /** When each packet left and how long it was. */
    long traffic;

    /** Runs after each thing that happens. */
    Runnable afterStep = () -> {};

    private final Random random;
    private final boolean stream;
    private final double loss;
    private final double duplication;
    private final long delayNs;
    private final long jitterNs;
    private final List<PrudpEngine> engines = new ArrayList<>();
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::atNs).thenComparingLong(Event::order));
    private final List<Socket> sockets = new ArrayList<>();
    private long order;
    private long outageEndNs = Long.MIN_VALUE;

    /** On a stream, what is delivered is cut into pieces at random. */
    VirtualNetwork(Random random, boolean stream) {
        this.random = random;
        this.stream = stream;
        nowNs = random.nextLong() >> 8;
        loss = random.nextDouble(0.3);
        duplication = random.nextDouble(0.2);
        delayNs = (1L << random.nextInt(9)) * ServerRig.MS / 2;
        jitterNs = (1L << random.nextInt(10)) * ServerRig.MS;
    }

    /** One end of a path between two engines. */
    final class Socket implements Link {
        final Address address;
        Socket other;
        boolean unplugged;
        private PrudpEngine engine;
        private long lastArrivalNs = Long.MIN_VALUE;

        Socket(PrudpEngine engine, Address address) {
            this.engine = engine;
            this.address = address;
            sockets.add(this);
        }

        @Override
        public Role role(int virtualPort) {
            return virtualPort == 1 ? Role.AUTH : Role.SECURE;
        }

        @Override
        public void send(Address to, byte[] bytes, int offset, int length) {
            traffic = 31 * (31 * traffic + nowNs) + length;
            byte[] copy = Arrays.copyOfRange(bytes, offset, offset + length);
            if (faulty && nowNs < outageEndNs) {
                lostInOutages++;
            } else if (faulty && random.nextDouble() < loss) {
                lost++;
            } else {
                carry(copy);
                if (faulty && random.nextDouble() < duplication) {
                    doubled++;
                    carry(copy);
                }
            }
        }

        private void carry(byte[] bytes) {
            long afterNs = delayNs + (faulty ? random.nextLong(jitterNs) : 0);
            overtaken += nowNs + afterNs < lastArrivalNs ? 1 : 0;
            lastArrivalNs = nowNs + afterNs;
            after(afterNs, () -> other.arrive(bytes));
        }

        private void arrive(byte[] bytes) {
            int at = 0;
            while (at < bytes.length && !unplugged && !other.unplugged) {
                int size = stream && random.nextBoolean() ? 1 + random.nextInt(bytes.length - at) : bytes.length - at;
                assertThat(engine.receive(this, other.address, bytes, at, size, nowNs))
                        .isTrue();
                at += size;
                afterStep.run();
            }
        }
    }

    void add(PrudpEngine engine) {
        engines.add(engine);
    }

    /** Returns the client's end of a new path. */
    Socket path(PrudpEngine client, PrudpEngine server, int clientPort) {
        Socket near = new Socket(client, new Address().set(1, 1, clientPort));
        near.other = new Socket(server, new Address().set(2, 2, 60000));
        near.other.other = near;
        return near;
    }

    void replace(PrudpEngine old, PrudpEngine next) {
        engines.set(engines.indexOf(old), next);
        sockets.stream().filter(socket -> socket.engine == old).forEach(socket -> socket.engine = next);
    }

    List<Socket> sockets() {
        return sockets;
    }

    void after(long ns, Runnable action) {
        events.add(new Event(nowNs + ns, order++, action));
    }

    void outage(long ns) {
        outageEndNs = nowNs + ns;
    }

    /** Runs until the condition holds, and fails if that takes too long or nothing is left to happen. */
    void runUntil(String goal, long seconds, BooleanSupplier done) {
        long limitNs = nowNs + seconds * 1000 * ServerRig.MS;
        while (!done.getAsBoolean()) {
            long nextNs = nextNs();
            if (nextNs > limitNs) {
                throw new AssertionError("Not within " + seconds + " s: " + goal);
            }
            nowNs = Math.max(nowNs, nextNs);
            while (!events.isEmpty() && events.peek().atNs() <= nowNs) {
                events.poll().action().run();
                afterStep.run();
            }
            for (PrudpEngine engine : engines) {
                if (engine.nextDeadlineNs() <= nowNs) {
                    engine.tick(nowNs);
                    engine.flush(nowNs);
                }
            }
            afterStep.run();
        }
    }

    boolean isQuiet() {
        return nextNs() == Long.MAX_VALUE;
    }

    private long nextNs() {
        long nextNs = events.isEmpty() ? Long.MAX_VALUE : events.peek().atNs();
        for (PrudpEngine engine : engines) {
            nextNs = Math.min(nextNs, engine.nextDeadlineNs());
        }
        return nextNs;
    }
}
