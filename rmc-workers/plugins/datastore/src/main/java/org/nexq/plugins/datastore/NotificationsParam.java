package org.nexq.plugins.datastore;

import org.nexq.model.U16;
import org.nexq.model.U64;

/** Asks for the notifications after one. */
public record NotificationsParam(
        @U64 long lastNotificationId, @U16 int limit) {}
