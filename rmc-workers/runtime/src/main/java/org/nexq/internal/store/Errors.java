package org.nexq.internal.store;

import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.regex.Pattern;
import org.nexq.api.store.StoreException;

/** Turns what JDBC throws into the api's one exception. */
final class Errors {
    /** PostgreSQL's classes: connection, rolled back by the server, out of resources, shut down or cancelled. */
    private static final Pattern PASSING_STATE = Pattern.compile("(08|40|53|57)...|25P03");

    private static final int SQLITE_BUSY = 5;
    private static final int SQLITE_INTERRUPT = 9;
    private static final int SQLITE_FULL = 13;

    private Errors() {}

    static StoreException of(String context, SQLException e) {
        String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
        return new StoreException(context + ": " + reason, mayPass(e), e);
    }

    static StoreException interrupted(InterruptedException e) {
        Thread.currentThread().interrupt();
        return new StoreException("Interrupted while waiting for the store.", true, e);
    }

    static StoreException misuse(String message) {
        return new StoreException(message, false, null);
    }

    private static boolean mayPass(SQLException e) {
        if (e instanceof SQLTransientException) {
            return true;
        }
        if (e.getSQLState() != null) {
            return PASSING_STATE.matcher(e.getSQLState()).matches();
        }
        int code = e.getErrorCode() & 0xFF;
        return code == SQLITE_BUSY || code == SQLITE_INTERRUPT || code == SQLITE_FULL;
    }
}
