package org.nexq.internal.lane;

/**
 * How far a front has come in a lane, for the front that takes its place.
 *
 * @param lane the name of the lane's directory
 * @param nextRequestSegment the first that nothing has been written to
 * @param batchesIntoSegment how many it has read of the first return segment that it has not finished
 */
public record LanePosition(
        String lane,
        long messagesWritten,
        long batchesWritten,
        long nextRequestSegment,
        long messagesRead,
        long batchesRead,
        long batchesIntoSegment) {}
