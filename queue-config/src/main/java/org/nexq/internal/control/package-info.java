/** The control sockets in the state directory: one JSON line for a request, and one for its reply. */
@NullMarked
package org.nexq.internal.control;

import org.jspecify.annotations.NullMarked;
