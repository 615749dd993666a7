package org.nexq.system.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;

/** Stands between UDP clients and a server, on loopback, and loses or delays their datagrams. */
public final class Relay implements AutoCloseable {
    public static final long LOST = -1;

    /** Delays or loses each datagram. It runs on the relay's thread. */
    public interface Policy {
        /** Returns how long a datagram takes, or {@link #LOST}. */
        long delayMs(boolean toClient, byte[] datagram, long nowMs);
    }

    private record Held(long dueMs, long serial, byte[] datagram, DatagramChannel from, SocketAddress to) {}

    private final InetSocketAddress server;
    private final Policy policy;
    private final Selector selector = Selector.open();
    private final DatagramChannel endpoint = open(null);
    private final Map<SocketAddress, DatagramChannel> upstreams = new HashMap<>();
    private final PriorityQueue<Held> held =
            new PriorityQueue<>(Comparator.comparingLong(Held::dueMs).thenComparingLong(Held::serial));
    private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
    private final long startNs = System.nanoTime();
    private final CompletableFuture<Void> ended;
    private long serial;
    private volatile boolean closed;

    public Relay(InetSocketAddress server, Policy policy) throws IOException {
        this.server = server;
        this.policy = policy;
        ended = CompletableFuture.runAsync(this::run, task -> new Thread(task, "relay").start());
    }

    public InetSocketAddress address() {
        return (InetSocketAddress) endpoint.socket().getLocalSocketAddress();
    }

    @Override
    public void close() throws IOException {
        closed = true;
        selector.wakeup();
        ended.join();
        for (SelectionKey key : selector.keys()) {
            key.channel().close();
        }
        selector.close();
    }

    private void run() {
        try {
            while (!closed) {
                selector.select(held.isEmpty() ? 0 : Math.max(1, held.element().dueMs() - nowMs()));
                for (SelectionKey key : selector.selectedKeys()) {
                    read((DatagramChannel) key.channel(), (SocketAddress) key.attachment());
                }
                selector.selectedKeys().clear();
                while (!held.isEmpty() && held.element().dueMs() <= nowMs()) {
                    Held due = held.remove();
                    due.from().send(ByteBuffer.wrap(due.datagram()), due.to());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void read(DatagramChannel channel, SocketAddress client) throws IOException {
        boolean toClient = channel != endpoint;
        for (var from = channel.receive(buffer.clear()); from != null; from = channel.receive(buffer.clear())) {
            byte[] datagram = Arrays.copyOf(buffer.array(), buffer.position());
            long nowMs = nowMs();
            long delayMs = policy.delayMs(toClient, datagram, nowMs);
            if (delayMs != LOST) {
                DatagramChannel out = toClient ? endpoint : upstreamOf(from);
                held.add(new Held(nowMs + delayMs, serial++, datagram, out, toClient ? client : server));
            }
        }
    }

    private DatagramChannel upstreamOf(SocketAddress client) throws IOException {
        if (!upstreams.containsKey(client)) {
            upstreams.put(client, open(client));
        }
        return upstreams.get(client);
    }

    private DatagramChannel open(SocketAddress client) throws IOException {
        DatagramChannel channel =
                DatagramChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, client);
        return channel;
    }

    private long nowMs() {
        return (System.nanoTime() - startNs) / 1_000_000;
    }
}
