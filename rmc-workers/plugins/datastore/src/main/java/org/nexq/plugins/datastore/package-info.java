/** The stock DataStore: its requests and replies, and the {@link org.nexq.plugins.datastore.DataStore} hook. */
@NullMarked
package org.nexq.plugins.datastore;

import org.jspecify.annotations.NullMarked;
