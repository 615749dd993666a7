package org.nexq.plugins.matchmaking;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import org.nexq.api.Attribute;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.Session;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.NotificationEvent;
import org.nexq.model.ResultCode;
import org.nexq.model.U32;
import org.nexq.model.U64;

/** What a player tells their friends. It is kept with the player's connection, and ends with it. */
@Protocol(id = Protocols.EXTENSION, name = Protocols.EXTENSION_NAME)
record NotificationData(Hooks hooks, LobbyNotifications notifications) {
    private static final int FIRST_CATEGORY = 101;
    private static final int LAST_CATEGORY = 108;

    record Told(long param1, long param2, String text) {}

    @Method(9)
    void updateNotificationData(
            Call call,
            int category,
            @U32(before = "4.0") @U64 long param1,
            @U32(before = "4.0") @U64 long param2,
            @Max(Structures.MAX_TEXT) String text) {
        if (hooks.settings().ignoreUnknownNotifications() && !isForGames(category)) {
            return;
        }
        long pid = call.caller().pid();
        call.sessions().set(call.caller().connectionId(), key(category), new Told(param1, param2, text));
        notifications.send(hooks.friendsOf(pid), new NotificationEvent(pid, category * 1000, param1, param2, text));
    }

    @Method(10)
    List<NotificationEvent> getFriendNotificationData(Call call, int category) {
        return getlstFriendNotificationData(call, List.of(category));
    }

    /** Each entry's type is the bare category, as it was given. */
    @Method(13)
    List<NotificationEvent> getlstFriendNotificationData(Call call, @Max(Structures.MAX_IDS) List<Integer> categories) {
        List<Session> friends =
                call.sessions().byPids(hooks.friendsOf(call.caller().pid()));
        List<NotificationEvent> events = new ArrayList<>();
        for (int category : new LinkedHashSet<>(categories)) {
            if (hooks.settings().ignoreUnknownNotifications() && !isForGames(category)) {
                continue;
            }
            Attribute<Told> key = key(category);
            for (Session friend : friends) {
                friend.get(key)
                        .ifPresent(told -> events.add(
                                new NotificationEvent(friend.pid(), category, told.param1, told.param2, told.text)));
            }
        }
        return events;
    }

    private static boolean isForGames(int category) {
        return category >= FIRST_CATEGORY && category <= LAST_CATEGORY;
    }

    private static Attribute<Told> key(int category) {
        if (!isForGames(category)) {
            throw new NexException(ResultCode.CORE_INVALID_ARGUMENT, "the categories for games are 101 to 108");
        }
        return Attribute.of("matchmaking.notification." + category, Told.class);
    }
}
