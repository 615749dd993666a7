/** The files that players send and fetch: where their bytes are, and the table that says which are kept. */
@NullMarked
package org.nexq.internal.files;

import org.jspecify.annotations.NullMarked;
