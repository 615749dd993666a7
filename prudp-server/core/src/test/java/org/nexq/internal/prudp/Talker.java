package org.nexq.internal.prudp;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.nexq.internal.rmc.DeliveryClass;

/** One end of a simulated connection. It sends random messages, and checks all that it hears against its partner. */
final class Talker {
    /** Passes an engine's events to the talker on each link. */
    abstract static class Listener implements ConnectionListener {
        final Map<Link, Talker> byLink;

        Listener(Map<Link, Talker> byLink) {
            this.byLink = byLink;
        }

        @Override
        public void onMessage(Connection connection, byte[] bytes, int offset, int length) {
            of(connection).hear(Arrays.copyOfRange(bytes, offset, offset + length));
        }

        @Override
        public void onDelivery(Connection connection, long token, boolean acknowledged) {
            of(connection).judge((int) token, acknowledged);
        }

        @Override
        public void onClose(Connection connection, CloseCause reason) {
            Talker talker = of(connection);
            assertThat(talker.closed).as("an earlier close").isNull();
            assertThat(talker.awaitingVerdict)
                    .as("tracked messages without a verdict")
                    .isEmpty();
            talker.closed = reason;
        }

        Talker of(Connection connection) {
            return byLink.get(connection.link());
        }
    }

    private static final int HEADER = 5;

    Talker partner;
    Connection connection;
    CloseCause closed;
    int reliableHeard;
    int trackedLost;
    int trackedAcknowledged;

    private final Random random;
    private final int largest;
    private final Map<Integer, ArrayDeque<byte[]>> undeliveredBySubstream = new HashMap<>();
    private final List<byte[]> sent = new ArrayList<>();
    private final Set<Integer> heard = new HashSet<>();
    private final Set<Integer> awaitingVerdict = new HashSet<>();

    Talker(Random random, int largest) {
        this.largest = largest;
        this.random = random;
    }

    /** Sends a message of a random class and size, if the connection is open. */
    void talk() {
        if (connection == null || !connection.isOpen()) {
            return;
        }
        DeliveryClass delivery =
                random.nextBoolean() ? DeliveryClass.RELIABLE : DeliveryClass.values()[random.nextInt(3)];
        int limit = delivery != DeliveryClass.RELIABLE ? 20 : random.nextInt(8) == 0 ? largest : Math.min(200, largest);
        byte[] message = new byte[HEADER + random.nextInt(limit)];
        if (random.nextBoolean()) {
            random.nextBytes(message);
        }
        int number = sent.size();
        ByteBuffer.wrap(message).putInt(number).put((byte) delivery.ordinal());
        sent.add(message);
        if (delivery == DeliveryClass.RELIABLE) {
            int substream = random.nextBoolean() ? 0 : random.nextInt(connection.session.maxSubstream + 1);
            undeliveredBySubstream
                    .computeIfAbsent(substream, s -> new ArrayDeque<>())
                    .add(message);
            assertThat(connection.send(message, 0, message.length, substream)).isTrue();
        } else {
            assertThat(connection.send(message, 0, message.length, delivery, number))
                    .isTrue();
        }
        if (delivery == DeliveryClass.TRACKED) {
            awaitingVerdict.add(number);
        }
    }

    boolean allDelivered() {
        return undeliveredBySubstream.values().stream().allMatch(ArrayDeque::isEmpty);
    }

    private void hear(byte[] message) {
        assertThat(closed).as("a close before this message").isNull();
        int number = ByteBuffer.wrap(message).getInt();
        assertThat(heard.add(number)).as("message %d arrives once", number).isTrue();
        byte[] expected = partner.sent.get(number);
        if (expected[HEADER - 1] == DeliveryClass.RELIABLE.ordinal()) {
            expected =
                    partner.undeliveredBySubstream.get(connection.substream()).poll();
            reliableHeard++;
        }
        assertThat(Arrays.equals(message, expected))
                .as("message %d is intact and in order", number)
                .isTrue();
        if (random.nextInt(3) == 0) {
            talk();
        }
    }

    private void judge(int number, boolean acknowledged) {
        assertThat(awaitingVerdict.remove(number))
                .as("message %d gets one verdict", number)
                .isTrue();
        if (acknowledged) {
            assertThat(partner.heard).contains(number);
            trackedAcknowledged++;
        } else {
            trackedLost++;
        }
    }
}
