package org.nexq.plugins.subscription;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Friends;
import org.nexq.api.Method;
import org.nexq.api.Notifications;
import org.nexq.api.Protocol;
import org.nexq.api.Push;
import org.nexq.api.RateLimit;
import org.nexq.api.Session;
import org.nexq.model.Max;
import org.nexq.model.NotificationEvent;
import org.nexq.model.Pid;
import org.nexq.model.U32;

/** No source explains the privacy levels, or the parameters that are left out here. */
@Protocol(id = 117, restartable = true)
record Subscription(Context context, SubscriptionTable table, Push<Notifications> notifications, RateLimit changes) {
    private static final int CLEARED = 112_000;
    private static final int CHANGED = 112_001;
    private static final int MAX_ACTIVE = 100;
    private static final int MAX_PIDS = SubscriptionTable.MAX_TARGETS;

    @Method(1)
    void createMySubscriptionData(Call call, @U32 long unknown, SubscriptionData data) {
        updateMySubscriptionData(call, data);
    }

    @Method(2)
    void updateMySubscriptionData(Call call, SubscriptionData data) {
        Set<Long> audience = beginChange(call);
        table.put(call.caller().pid(), data.data());
        tell(call, audience, CHANGED);
    }

    @Method(3)
    void clearMySubscriptionData(Call call) {
        Set<Long> audience = beginChange(call);
        if (table.clear(call.caller().pid())) {
            tell(call, audience, CLEARED);
        }
    }

    @Method(4)
    void addTarget(Call call, @Max(MAX_PIDS) List<@Pid Long> targets) {
        table.addTargets(call.caller().pid(), targets);
    }

    @Method(5)
    void deleteTarget(Call call, @Max(MAX_PIDS) List<@Pid Long> targets) {
        table.removeTargets(call.caller().pid(), targets);
    }

    @Method(6)
    void clearTarget(Call call) {
        table.clearTargets(call.caller().pid());
    }

    @Method(7)
    List<SubscriptionData> getFriendSubscriptionData(Call call) {
        return table.dataOf(friendsOf(call));
    }

    @Method(8)
    List<SubscriptionData> getTargetSubscriptionData(Call call) {
        return table.dataOf(table.targetsOf(call.caller().pid()));
    }

    @Method(9)
    List<SubscriptionData.Active> getActivePlayerSubscriptionData(Call call) {
        List<Long> online = call
                .sessions()
                .byPids(table.recentlyChangedExcept(call.caller().pid()))
                .stream()
                .limit(MAX_ACTIVE)
                .map(Session::pid)
                .toList();
        return table.dataOf(online).stream()
                .map(data -> new SubscriptionData.Active(data, true))
                .toList();
    }

    @Method(10)
    List<SubscriptionData> getSubscriptionData(@Max(MAX_PIDS) List<@Pid Long> pids) {
        return table.dataOf(pids);
    }

    @Method(11)
    List<SubscriptionData> replaceTargetAndGetSubscriptionData(Call call, @Max(MAX_PIDS) List<@Pid Long> targets) {
        clearTarget(call);
        addTarget(call, targets);
        return table.dataOf(targets);
    }

    @Method(12)
    void setPrivacyLevel(Call call, @U32 long level) {
        table.setPrivacyLevel(call.caller().pid(), level);
    }

    @Method(13)
    @U32
    long getPrivacyLevel(Call call) {
        return table.privacyLevel(call.caller().pid());
    }

    /** Returns who is to hear of the change. */
    private Set<Long> beginChange(Call call) {
        Set<Long> audience = new HashSet<>(friendsOf(call));
        changes.acquire(call.caller());
        audience.addAll(table.watchersOf(call.caller().pid()));
        audience.remove(call.caller().pid());
        return audience;
    }

    private void tell(Call call, Set<Long> audience, int type) {
        NotificationEvent event = new NotificationEvent(call.caller().pid(), type, 0, 0, "");
        audience.forEach(pid -> notifications.toPid(pid).processNotificationEvent(event));
    }

    private Set<Long> friendsOf(Call call) {
        return context.hook(Friends.class)
                .map(friends -> friends.friendsOf(call.caller().pid()))
                .orElse(Set.of());
    }
}
