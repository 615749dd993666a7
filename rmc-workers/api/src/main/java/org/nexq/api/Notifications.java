package org.nexq.api;

import org.nexq.model.NotificationEvent;

/** The protocol by which NEX games are told of events, for {@link Setup#push}. */
@Protocol(id = 14, name = "NotificationProtocol")
public interface Notifications {
    /** Tells the client of an event. */
    @Method(1)
    void processNotificationEvent(NotificationEvent event);
}
