/** A client's sockets, shared by {@code NexClient} and the load generator. */
@NullMarked
package org.nexq.internal.client;

import org.jspecify.annotations.NullMarked;
