package org.nexq.internal.lane;

import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.lane.ControlPage.Counter;
import org.nexq.internal.process.FileTrees;

/** Opens the segments that the front has made. */
final class WorkerSupply extends SegmentSupply {
    private final Path directory;
    private final ControlPage page;
    private final ExecutorService background;
    private volatile @Nullable IOException failure;

    WorkerSupply(Path directory, ControlPage page, ExecutorService background, Runnable wakeUp) {
        super(background, wakeUp);
        this.directory = directory;
        this.page = page;
        this.background = background;
    }

    @Override
    @Nullable
    QueueSegment take(Direction queue) {
        QueueSegment segment = super.take(queue);
        IOException cause = failure;
        if (segment == null && cause != null) {
            throw new LaneException("The lane " + directory + " has lost a segment", cause);
        }
        return segment;
    }

    @Override
    void refill() {
        try {
            boolean requests = open(Direction.REQUEST);
            boolean returns = open(Direction.RETURN);
            if (requests || returns) {
                wakeUp.run();
            }
        } catch (IOException e) {
            failure = e;
            wakeUp.run();
        }
    }

    /** Opens the queue's new segments, and says whether there were any. */
    boolean open(Direction queue) throws IOException {
        long first = page.get(queue, Counter.SEGMENTS_OPENED);
        long next = first;
        while (next < page.get(queue, Counter.SEGMENTS_MADE) && !page.closed()) {
            QueueSegment.Use use = queue == Direction.RETURN ? QueueSegment.Use.WRITE : QueueSegment.Use.READ;
            Path segment = queue.segment(directory, next);
            try {
                deliver(queue, QueueSegment.open(segment, use));
            } finally {
                if (page.closed()) {
                    deleteRemains(segment);
                }
            }
            page.set(queue, Counter.SEGMENTS_OPENED, ++next);
        }
        return next > first;
    }

    /** Chronicle makes what it does not find, so opening a segment that the front is deleting can bring it back. */
    private void deleteRemains(Path segment) throws IOException {
        FileTrees.delete(segment);
        try {
            Files.deleteIfExists(directory);
        } catch (DirectoryNotEmptyException e) {
            // The front keeps the lane as history, or has yet to delete the rest.
        }
    }

    @Override
    void close() {
        super.close();
        background.shutdown();
    }
}
