/**
 * The SQL store, for state that outlives a worker. It is SQLite unless {@code store.url} names PostgreSQL. A plugin
 * describes its tables with {@link org.nexq.api.store.Migration}s and uses them through {@link org.nexq.api.store.Sql}.
 */
@NullMarked
package org.nexq.api.store;

import org.jspecify.annotations.NullMarked;
