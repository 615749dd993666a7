package org.nexq.system.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A TCP relay on loopback that can be cut, to part one node from a server that the others still reach. */
final class Cable implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private boolean cut;

    Cable(int targetPort) throws IOException {
        threads.submit(() -> {
            while (true) {
                relay(listener.accept(), targetPort);
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    synchronized void setCut(boolean isCut) throws IOException {
        if (cut == isCut) {
            return;
        }
        cut = isCut;
        for (Socket socket : sockets) {
            socket.close();
        }
        sockets.clear();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        setCut(true);
        threads.shutdownNow();
    }

    private synchronized void relay(Socket near, int targetPort) throws IOException {
        Socket far = cut ? null : connect(targetPort);
        if (far == null) {
            near.close();
            return;
        }
        sockets.addAll(List.of(near, far));
        threads.submit(() -> copy(near, far));
        threads.submit(() -> copy(far, near));
    }

    private static Socket connect(int port) {
        try {
            return new Socket(InetAddress.getLoopbackAddress(), port);
        } catch (IOException serverIsDown) {
            return null;
        }
    }

    private static long copy(Socket from, Socket to) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            return from.getInputStream().transferTo(to.getOutputStream());
        }
    }
}
