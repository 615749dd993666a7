package org.nexq.api;

/** The end of a secure connection. */
public interface Closed {
    /** Returns the connection's last directory entry. */
    Session session();

    /** Returns why it ended. */
    CloseReason reason();
}
