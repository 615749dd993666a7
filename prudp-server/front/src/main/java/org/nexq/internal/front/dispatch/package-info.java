/**
 * Gives calls and events to workers, and sees that each ends exactly once. A task passes three gates: its connection's
 * {@code Line}, its {@code SerialGroup} if it has one, and room on a worker of its {@code Pool}. All of it runs on the
 * front's loop.
 */
@NullMarked
package org.nexq.internal.front.dispatch;

import org.jspecify.annotations.NullMarked;
