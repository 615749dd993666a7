package org.nexq.internal.launcher.bench;

/** What the clients speak: PRUDP, or bare datagrams for the floor. */
interface Wire {
    /** What becomes of clients and their calls. */
    interface Listener {
        void onConnect(Client client);

        void onRightReply(Client client);

        /** The reply was an error, or not the one expected. */
        void onWrongReply(Client client, String problem);

        void onClose(Client client, String reason);
    }

    void connect(Client client, long nowNs);

    /** Sends the run's call, with the client's call id. */
    void call(Client client);

    void receive(Client client, byte[] bytes, int length);

    void disconnect(Client client);

    /** Ends a client whose socket has failed. */
    void abort(Client client);

    /** Sends what is due, and returns when to come back. */
    long finishTurn(long nowNs);

    long resends();
}
