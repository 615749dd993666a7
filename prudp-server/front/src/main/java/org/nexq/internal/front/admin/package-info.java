/** The read-only admin port: metrics, health checks and the dashboard, all made from snapshots, off the event loop. */
@NullMarked
package org.nexq.internal.front.admin;

import org.jspecify.annotations.NullMarked;
