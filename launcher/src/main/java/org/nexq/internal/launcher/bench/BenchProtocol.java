package org.nexq.internal.launcher.bench;

/** The protocol that the clients speak. The benchmark's baseline has a second implementation, which is not shipped. */
interface BenchProtocol {
    /** What becomes of clients and their calls. */
    interface Listener {
        void onConnect(BenchClient client);

        void onRightReply(BenchClient client);

        /** The reply was an error, or not the one expected. */
        void onWrongReply(BenchClient client, String problem);

        void onClose(BenchClient client, String reason);
    }

    void connect(BenchClient client, long nowNs);

    /** Sends the run's call, with the client's call id. */
    void call(BenchClient client);

    void receive(BenchClient client, byte[] bytes, int length);

    void disconnect(BenchClient client);

    /** Ends a client whose socket has failed. */
    void abort(BenchClient client);

    /** Sends what is due, and returns when to come back. */
    long finishTurn(long nowNs);

    long resends();
}
