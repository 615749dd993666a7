/**
 * Joins fronts into a cluster. PostgreSQL alone decides which nodes are alive, by leases. NATS carries a numbered
 * stream from each node to each other, with its part of the directory and the pushes for the other's players.
 */
@NullMarked
package org.nexq.internal.front.cluster;

import org.jspecify.annotations.NullMarked;
