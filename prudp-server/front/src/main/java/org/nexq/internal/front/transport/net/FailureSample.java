package org.nexq.internal.front.transport.net;

import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.prudp.Address;
import org.nexq.internal.prudp.packet.Packet;
import org.nexq.internal.status.ClientFailure;

/**
 * The latest ways in which one game's clients have failed, for {@code nexq doctor}. Each kind has a few rows of its
 * own, so a flood of one kind hides no other, and a row is reused at a bounded rate, so a flood makes no garbage. Any
 * thread may add.
 */
public final class FailureSample {
    public static final int MAX_BYTES = 1500;

    private static final int ROWS_PER_KIND = 16;
    private static final long REUSE_NS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long KEPT_NS = TimeUnit.HOURS.toNanos(1);

    /** A client that has its ticket connects within milliseconds. */
    private static final long ARRIVAL_NS = TimeUnit.SECONDS.toNanos(2);

    private static final class Row {
        /** Whose failure made the row. */
        long subscriber;

        String address = "";
        String detail = "";
        byte[] bytes = Packet.NONE;
        byte[] signature = Packet.NONE;
        long count;
        long firstNs;
        long copiedNs;
        long lastNs;
    }

    private final String game;
    private final Map<ClientFailure.Kind, List<Row>> rows = new EnumMap<>(ClientFailure.Kind.class);
    private final long[] replacedNs = new long[ClientFailure.Kind.values().length];

    public FailureSample(String game) {
        this.game = game;
    }

    public void add(ClientFailure.Kind kind, InetSocketAddress from, String detail) {
        add(kind, Address.of(from), detail, Packet.NONE, 0, 0, Packet.NONE);
    }

    /** Bytes past {@link #MAX_BYTES} are not kept at all, since a part cannot be checked against its signature. */
    public synchronized void add(
            ClientFailure.Kind kind,
            Address from,
            String detail,
            byte[] bytes,
            int offset,
            int length,
            byte[] signature) {
        long nowNs = System.nanoTime();
        Row row = rowFor(kind, from.subscriber(), detail, nowNs);
        if (row == null) {
            return;
        }
        if (row.count++ == 0 || nowNs - row.copiedNs >= REUSE_NS) {
            row.copiedNs = nowNs;
            row.address = NetUtil.toAddressString(from.toSocketAddress().getAddress());
            row.bytes = length > MAX_BYTES ? Packet.NONE : Arrays.copyOfRange(bytes, offset, offset + length);
            row.signature = signature.clone();
        }
        row.lastNs = nowNs;
    }

    /** A client has come to the secure server, whether or not it was let in. Its pid is empty if that is unknown. */
    public synchronized void onArrival(Address from, String pid) {
        List<Row> expected = rows.get(ClientFailure.Kind.NO_ARRIVAL);
        if (expected != null) {
            expected.removeIf(row -> row.subscriber == from.subscriber()
                    && (pid.isEmpty() || row.detail.isEmpty() || row.detail.equals(pid)));
        }
    }

    public synchronized List<ClientFailure> list() {
        long nowNs = System.nanoTime();
        List<ClientFailure> failures = new ArrayList<>();
        rows.forEach((kind, ofKind) -> ofKind.stream()
                .filter(row -> nowNs - row.lastNs < KEPT_NS)
                .filter(row -> kind != ClientFailure.Kind.NO_ARRIVAL || nowNs - row.firstNs >= ARRIVAL_NS)
                .forEach(row -> failures.add(new ClientFailure(
                        game,
                        kind,
                        row.address,
                        row.detail,
                        row.bytes,
                        row.signature,
                        row.count,
                        TimeUnit.NANOSECONDS.toMillis(nowNs - row.lastNs)))));
        return failures;
    }

    private @Nullable Row rowFor(ClientFailure.Kind kind, long subscriber, String detail, long nowNs) {
        List<Row> ofKind = rows.computeIfAbsent(kind, none -> new ArrayList<>());
        // These kinds are about the server, so one row serves all the clients that meet it.
        boolean shared = switch (kind) {
            case JUNK, UNSERVED, UNSERVED_BEFORE_LOGIN, UNDECODABLE -> true;
            default -> false;
        };
        for (int i = 0; i < ofKind.size(); i++) {
            Row row = ofKind.get(i);
            if ((shared || row.subscriber == subscriber) && row.detail.equals(detail)) {
                return row;
            }
        }
        if (ofKind.size() == ROWS_PER_KIND) {
            if (nowNs - replacedNs[kind.ordinal()] < REUSE_NS) {
                return null;
            }
            // A sender who already has rows replaces one of their own, so that nobody can push out the rows of others.
            List<Row> own =
                    ofKind.stream().filter(row -> row.subscriber == subscriber).toList();
            ofKind.remove(
                    Collections.min(own.isEmpty() ? ofKind : own, Comparator.comparingLong(row -> row.lastNs - nowNs)));
        }
        replacedNs[kind.ordinal()] = nowNs;
        Row row = new Row();
        row.subscriber = subscriber;
        row.detail = detail;
        row.firstNs = nowNs;
        ofKind.add(row);
        return row;
    }
}
