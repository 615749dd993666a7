package org.nexq.api;

import org.nexq.api.store.Sql;
import org.nexq.model.Encoding;

/** One RMC request. Its transaction ends when its handler returns; all else that it gives stays valid. */
public interface Call {
    /** Returns who is calling. */
    Caller caller();

    /** Returns the id of the protocol that was called. */
    int protocolId();

    /** Returns the id of the method that was called. */
    int methodId();

    /** Returns the method's full name, such as {@code Greeter.Greet}. */
    String name();

    /** Returns the encoding of this request and its reply, for a method that handles raw bytes. */
    Encoding encoding();

    /**
     * Looks up the caller's own directory entry.
     *
     * @throws org.nexq.model.NexException {@code Core::OperationAborted} if there is none, as on HPP
     */
    Session session();

    /** Returns the session directory, as {@link Context#sessions} does. */
    Sessions sessions();

    /** Returns the call's transaction, as {@link Context#sql} does. */
    Sql sql();
}
