/**
 * The SQL store. {@link org.nexq.internal.store.Store} is the way in. Its tests are in the testkit module, which can
 * start PostgreSQL.
 */
@NullMarked
package org.nexq.internal.store;

import org.jspecify.annotations.NullMarked;
