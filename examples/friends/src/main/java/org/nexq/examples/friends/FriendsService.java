package org.nexq.examples.friends;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.nexq.api.Attribute;
import org.nexq.api.Call;
import org.nexq.api.Closed;
import org.nexq.api.Context;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.Push;
import org.nexq.api.Session;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.Pid;
import org.nexq.model.ResultCode;

/** Two players are friends once each has added the other. Only friends see a player's presence. */
@Protocol(id = 160, name = "Friends")
public final class FriendsService {
    public record Presence(@Pid long pid, boolean online, String status) {}

    /** What the server sends to players. */
    @Protocol(id = 161)
    public interface FriendEvents {
        @Method(1)
        void changed(Presence presence);
    }

    private static final int MAX_FRIENDS = 100;
    private static final Attribute<String> STATUS = Attribute.of("friends.status", String.class);
    private static final String MUTUAL = """
            SELECT a.friend FROM friends_links a
            JOIN friends_links b ON b.pid = a.friend AND b.friend = a.pid
            WHERE a.pid = ?
            """;

    private final Context context;
    private final Push<FriendEvents> events;

    FriendsService(Context context, Push<FriendEvents> events) {
        this.context = context;
        this.events = events;
    }

    @Method(1)
    public void add(Call call, @Pid long friend) {
        long pid = call.caller().pid();
        if (friend == pid) {
            throw new NexException(ResultCode.CORE_INVALID_ARGUMENT);
        }
        call.sql().lock("friends of " + pid);
        if (call.sql()
                        .query("SELECT count(*) FROM friends_links WHERE pid = ?", pid)
                        .one(int.class)
                >= MAX_FRIENDS) {
            throw new NexException(ResultCode.RENDEZVOUS_LIMIT_EXCEEDED);
        }
        call.sql().update("INSERT INTO friends_links VALUES (?, ?) ON CONFLICT DO NOTHING", pid, friend);
    }

    @Method(2)
    public void remove(Call call, @Pid long friend) {
        call.sql()
                .update(
                        "DELETE FROM friends_links WHERE pid = ? AND friend = ?",
                        call.caller().pid(),
                        friend);
    }

    @Method(3)
    public List<Presence> list(Call call) {
        Set<Long> friends = friendsOf(call.caller().pid());
        Map<Long, Presence> all = new TreeMap<>();
        friends.forEach(pid -> all.put(pid, new Presence(pid, false, "")));
        call.sessions().byPids(friends).forEach(session -> all.put(session.pid(), presenceOf(session)));
        return List.copyOf(all.values());
    }

    @Method(4)
    public void setStatus(Call call, @Max(64) String status) {
        call.sessions().set(call.caller().connectionId(), STATUS, status);
        announce(new Presence(call.caller().pid(), true, status));
    }

    void connected(Session session) {
        announce(presenceOf(session));
    }

    void closed(Closed closed) {
        long pid = closed.session().pid();
        // The player may be back already, on a newer connection.
        if (context.sessions().byPid(pid).isEmpty()) {
            announce(new Presence(pid, false, ""));
        }
    }

    Set<Long> friendsOf(long pid) {
        return Set.copyOf(context.sql().readOnly().query(MUTUAL, pid).list(Long.class));
    }

    private void announce(Presence presence) {
        for (long friend : friendsOf(presence.pid())) {
            events.toPid(friend).changed(presence);
        }
    }

    private static Presence presenceOf(Session session) {
        return new Presence(session.pid(), true, session.get(STATUS).orElse(""));
    }
}
