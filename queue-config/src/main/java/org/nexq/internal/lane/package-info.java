/**
 * Moves opaque messages between the front and one worker.
 *
 * <p>A {@link org.nexq.internal.lane.Lane} is a directory with a control page and two queues, each with one writer and
 * one reader. Chronicle rolls only by time and deletes nothing, so a queue is a numbered series of segments, each a
 * small Chronicle Queue of its own. The front's {@link org.nexq.internal.lane.LaneStore} makes and deletes the segments
 * of both queues, which keeps the disk's accounts in one place.
 */
@NullMarked
package org.nexq.internal.lane;

import org.jspecify.annotations.NullMarked;
