/** A PRUDP and RMC client for tests and tools. Start at {@link org.nexq.client.NexClient}. */
@NullMarked
package org.nexq.client;

import org.jspecify.annotations.NullMarked;
