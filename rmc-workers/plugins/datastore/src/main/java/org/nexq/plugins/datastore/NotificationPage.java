package org.nexq.plugins.datastore;

import java.util.List;
import org.nexq.model.Inline;
import org.nexq.model.U64;

/** Notifications, oldest first. */
@Inline
public record NotificationPage(List<Notification> notifications, boolean hasNext) {
    /** An object has been posted or updated for the caller. */
    public record Notification(
            @U64 long notificationId, @U64 long dataId) {}
}
