/**
 * The front process. A call comes from the network to {@code Reception}, goes through the dispatcher to a worker, and
 * comes back to its {@code Client}; the rest of the worker's outbox goes to the {@code Switchboard}.
 */
@NullMarked
package org.nexq.internal.front;

import org.jspecify.annotations.NullMarked;
