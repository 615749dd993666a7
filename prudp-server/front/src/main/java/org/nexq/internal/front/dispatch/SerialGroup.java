package org.nexq.internal.front.dispatch;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Lets one task at a time past, in order of arrival. */
final class SerialGroup {
    final ArrayDeque<Task> waiting = new ArrayDeque<>();
    private @Nullable Task holder;

    /** Takes the group for a task if it is free. */
    boolean tryEnter(Task task) {
        if (holder == null) {
            holder = task;
        }
        return holder == task;
    }

    /** If the task holds the group, passes it on and returns the new holder. */
    @Nullable
    Task leave(Task task) {
        if (holder != task) {
            return null;
        }
        holder = waiting.poll();
        return holder;
    }
}
