package org.nexq.internal.store;

import java.sql.Connection;
import java.sql.SQLException;

/** What SQLite and PostgreSQL do differently. */
interface Database extends AutoCloseable {
    /** Begins a transaction that may write. */
    Lease write() throws SQLException, InterruptedException;

    /** Begins a transaction that only reads, from one snapshot. */
    Lease read() throws SQLException, InterruptedException;

    /** Holds a name until the writing transaction on that connection ends. */
    void lock(Connection connection, String name, boolean shared) throws SQLException;

    /** Opens a connection without time limits, for migrations. */
    Connection connect() throws SQLException;

    /** Opens the connection by which a worker shows that it is there. */
    Session session() throws SQLException;

    /** Does work on one of those connections while no other process or node does work of the same name. */
    <T> T exclusively(Connection connection, String name, Exclusive<T> work) throws SQLException, InterruptedException;

    /** Has later transactions use new connections. */
    void dropConnections();

    /** Says which database this is, without credentials. */
    String name();

    @Override
    void close();

    /** Work for {@link #exclusively}. */
    interface Exclusive<T> {
        T run() throws SQLException;
    }

    /** A connection that can hold an {@link Owner}'s key. It loses the key when it closes or its process ends. */
    interface Session extends AutoCloseable {
        Connection connection();

        /** Holds a key, beside any others that hold it. */
        void hold(long key) throws SQLException;

        /** Whether another session holds a key. */
        boolean isHeld(long key) throws SQLException;

        /** Throws if the database does not answer, or would not take a write. */
        void probe() throws SQLException;

        @Override
        void close() throws SQLException;
    }

    /** A connection inside a transaction. */
    interface Lease {
        Statements statements();

        /** Whether a transaction that may write has done so. */
        boolean hasChanges() throws SQLException;

        /** Returns once the changes are on the disk. */
        void commit() throws SQLException;

        /** Rolls back what was not committed, and gives the connection back. */
        void release();
    }
}
