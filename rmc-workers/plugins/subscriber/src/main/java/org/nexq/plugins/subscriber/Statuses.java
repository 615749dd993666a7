package org.nexq.plugins.subscriber;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Friends;
import org.nexq.api.Notifications;
import org.nexq.api.Push;
import org.nexq.api.RateLimit;
import org.nexq.model.NexException;
import org.nexq.model.NotificationEvent;
import org.nexq.model.ResultCode;

/** A player's status is up to eight small values, by key. */
record Statuses(Context context, Push<Notifications> notifications, RateLimit changes) {
    static final int KEYS = 8;
    static final int MAX_BYTES = 128;
    static final int MAX_PIDS = 100;

    private static final int CHANGED = 128_000;

    record Saved(int key, byte[] data) {}

    private record Value(long pid, Saved saved) {}

    static NexException invalid(String reason) {
        return new NexException(ResultCode.named("Subscriber::InvalidArgument"), reason);
    }

    /** Friends learn whom to ask about from the notification. */
    void update(Call call, Map<Integer, byte[]> values) {
        requireKeys(values.keySet());
        if (values.values().stream().anyMatch(value -> value.length > MAX_BYTES)) {
            throw invalid("a value has at most " + MAX_BYTES + " bytes");
        }
        long pid = call.caller().pid();
        Set<Long> friends = friendsOf(call);
        changes.acquire(call.caller());
        int changed = 0;
        for (Map.Entry<Integer, byte[]> value : new TreeMap<>(values).entrySet()) {
            changed += call.sql().update("""
        INSERT INTO subscriber_statuses AS s VALUES (?, ?, ?)
        ON CONFLICT (pid, status_key) DO UPDATE SET data = excluded.data WHERE s.data <> excluded.data
        """, pid, value.getKey(), value.getValue());
        }
        if (changed > 0) {
            NotificationEvent event = new NotificationEvent(pid, CHANGED, 0, 0, "");
            friends.forEach(friend -> notifications.toPid(friend).processNotificationEvent(event));
        }
    }

    /** Returns the values under these keys, or under all if none is given, of those players who have any. */
    Map<Long, Map<Integer, byte[]>> of(Collection<Long> pids, List<Integer> keys) {
        requireKeys(keys);
        Map<Long, Map<Integer, byte[]>> found = new LinkedHashMap<>();
        for (Value value : context.sql()
                .readOnly()
                .query("SELECT pid, status_key, data FROM subscriber_statuses WHERE pid IN (?) ORDER BY pid", pids)
                .list(Value.class)) {
            if (keys.isEmpty() || keys.contains(value.saved.key)) {
                found.computeIfAbsent(value.pid, pid -> new TreeMap<>()).put(value.saved.key, value.saved.data);
            }
        }
        return found;
    }

    Set<Long> friendsOf(Call call) {
        return context.hook(Friends.class)
                .map(friends -> friends.friendsOf(call.caller().pid()))
                .orElse(Set.of());
    }

    List<Saved> export(long pid) {
        return context.sql()
                .readOnly()
                .query("SELECT status_key, data FROM subscriber_statuses WHERE pid = ? ORDER BY status_key", pid)
                .list(Saved.class);
    }

    void erase(long pid) {
        context.sql().update("DELETE FROM subscriber_statuses WHERE pid = ?", pid);
    }

    private static void requireKeys(Collection<Integer> keys) {
        if (keys.size() > KEYS || keys.stream().anyMatch(key -> key >= KEYS)) {
            throw invalid("the keys are 0 to 7");
        }
    }
}
