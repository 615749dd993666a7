package org.nexq.plugins.friends;

import java.util.List;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.Push;
import org.nexq.api.RateLimit;
import org.nexq.model.AnyData;

/** Tells consoles what their friends have done. */
record Pushes(Push<Client> clients, FriendTable friends, RateLimit updates) {
    @Protocol(id = 100, name = "NintendoNotification")
    interface Client {
        @Method(1)
        void processNintendoNotificationEvent(NintendoNotificationEvent event);

        @Method(2)
        void processNintendoNotificationEventAlt(NintendoNotificationEvent event);
    }

    /** A type of notification, with its number and the id of the method that carries it. */
    enum Type {
        THREE_DS_PRESENCE(1, 1),
        THREE_DS_FAVORITE(2, 1),
        THREE_DS_COMMENT(3, 1),
        THREE_DS_MII(5, 1),
        THREE_DS_MUTUAL(7, 1),
        OFFLINE(10, 1),
        WII_U_MII(21, 2),
        WII_U_PRESENCE(24, 2),
        WII_U_REMOVED(26, 1),
        WII_U_REQUEST(27, 2),
        WII_U_FRIEND(30, 1),
        WII_U_COMMENT(33, 1);

        private final int number;
        private final int method;

        Type(int number, int method) {
            this.number = number;
            this.method = method;
        }
    }

    void send(long recipient, Type type, long sender, Record data) {
        send(List.of(recipient), type, sender, data);
    }

    /** Tells the caller's friends of a change, which counts against the caller's limit. */
    void toFriendsOfCaller(Call call, Console console, Type type, Record data) {
        updates.acquire(call.caller());
        toFriends(console, type, call.caller().pid(), data);
    }

    void toFriends(Console console, Type type, long sender, Record data) {
        send(friends.of(console, sender), type, sender, data);
    }

    private void send(List<Long> recipients, Type type, long sender, Record data) {
        var event = new NintendoNotificationEvent(type.number, sender, AnyData.of(data));
        for (long pid : recipients) {
            if (type.method == 1) {
                clients.toPid(pid).processNintendoNotificationEvent(event);
            } else {
                clients.toPid(pid).processNintendoNotificationEventAlt(event);
            }
        }
    }
}
