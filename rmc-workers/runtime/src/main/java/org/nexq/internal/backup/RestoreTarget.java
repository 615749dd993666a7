package org.nexq.internal.backup;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.nexq.internal.store.StoreAccess;

/** A store while it is being replaced. Nothing shows in it before {@link #commit}. */
sealed interface RestoreTarget extends AutoCloseable permits SqliteTarget, PostgresTarget {
    /** The tables that have rows in one game's part of the store as it is. */
    List<String> tablesWithRows(StoreAccess part) throws SQLException;

    /** Returns an empty database or schema for that part. The methods below work on the part that was begun last. */
    Catalog begin(StoreAccess part) throws SQLException, IOException;

    /** Sets triggers and foreign keys aside, and returns the statements that bring them back. */
    List<String> suspendRules(Catalog catalog) throws SQLException;

    JsonRows.Sink sink(Catalog catalog, Manifest.Table table) throws SQLException;

    /** Moves a table's id counter past every id that the table has ever had. */
    void advanceIds(Catalog catalog, Manifest.Table table) throws SQLException;

    /** The tables, views and other objects that the store had and the restore has not made again. */
    default List<String> lostObjects() throws SQLException {
        return List.of();
    }

    void commit() throws SQLException, IOException;

    @Override
    void close() throws SQLException, IOException;
}
