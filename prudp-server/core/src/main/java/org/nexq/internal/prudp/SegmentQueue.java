package org.nexq.internal.prudp;

import org.jspecify.annotations.Nullable;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/** A queue linked through its segments, so that an empty one costs next to nothing. */
final class SegmentQueue {
    private @Nullable Segment first;
    private @Nullable Segment last;
    private int size;

    void add(Segment segment) {
        if (last == null) {
            first = segment;
        } else {
            last.next = segment;
        }
        last = segment;
        size++;
    }

    @Nullable
    Segment poll() {
        Segment segment = first;
        if (segment != null) {
            remove(segment);
        }
        return segment;
    }

    /** Removes a segment of this queue, in time that grows with its distance from the front. */
    void remove(Segment segment) {
        Segment previous = null;
        for (Segment s = first; s != null && s != segment; s = s.next) {
            previous = s;
        }
        if (previous == null) {
            first = segment.next;
        } else {
            previous.next = segment.next;
        }
        if (last == segment) {
            last = previous;
        }
        segment.next = null;
        size--;
    }

    @Nullable
    Segment first() {
        return first;
    }

    @Nullable
    Segment last() {
        return last;
    }

    int size() {
        return size;
    }

    boolean isEmpty() {
        return size == 0;
    }

    void save(NexWriter out) {
        out.s32(size);
        for (Segment segment = first; segment != null; segment = segment.next) {
            segment.save(out);
        }
    }

    void load(NexReader in, SegmentPool pool) {
        for (int left = in.s32(); left > 0; left--) {
            add(Segment.load(in, pool));
        }
    }
}
