/** A PostgreSQL server for the project's own tests. */
@NullMarked
package org.nexq.internal.postgres;

import org.jspecify.annotations.NullMarked;
