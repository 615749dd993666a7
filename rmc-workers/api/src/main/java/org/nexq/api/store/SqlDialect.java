package org.nexq.api.store;

/** The database behind the store, for the rare statement that the two spell differently. */
public enum SqlDialect {
    /** SQLite, in the state directory. */
    SQLITE,
    /** PostgreSQL. */
    POSTGRESQL
}
