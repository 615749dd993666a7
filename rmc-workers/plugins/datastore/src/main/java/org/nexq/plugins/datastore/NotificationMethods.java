package org.nexq.plugins.datastore;

import org.nexq.api.Call;
import org.nexq.api.Endpoint;
import org.nexq.api.Method;
import org.nexq.api.Protocol;

/** The methods by which a player learns of objects that were posted for them. */
@Protocol(
        id = DataStorePlugin.PROTOCOL,
        name = "DataStore",
        endpoints = {Endpoint.SECURE, Endpoint.HPP},
        restartable = true)
record NotificationMethods(Mailboxes mailboxes) {
    @Method(13)
    NotificationUrl getNotificationUrl(Call call, NotificationUrlParam param) {
        return mailboxes.url(call.caller().pid());
    }

    @Method(27)
    NotificationPage getNewArrivedNotifications(Call call, NotificationsParam param) {
        return mailboxes.after(call.caller().pid(), param, Long.MIN_VALUE, Long.MAX_VALUE);
    }
}
