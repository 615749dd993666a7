package org.nexq.plugins.subscriber;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.Max;
import org.nexq.model.Pid;
import org.nexq.model.U8;

/** The status methods where values and keys travel in separate lists. */
@Protocol(id = SubscriberPlugin.PROTOCOL, name = "Subscriber", restartable = true)
record StatusMethods(Statuses statuses) {
    /** Without keys, the values are those from key 0 on. */
    @Method(13)
    void updateUserStatus(Call call, List<Status.Param> values, List<@U8 Integer> keys) {
        if (!keys.isEmpty() && keys.size() != values.size()) {
            throw Statuses.invalid("each value needs a key");
        }
        Map<Integer, byte[]> byKey = new HashMap<>();
        for (int i = 0; i < values.size(); i++) {
            byKey.put(keys.isEmpty() ? i : keys.get(i), values.get(i).value());
        }
        statuses.update(call, byKey);
    }

    @Method(14)
    List<Status> getFriendUserStatuses(Call call, List<@U8 Integer> keys) {
        return of(statuses.friendsOf(call), keys);
    }

    @Method(15)
    List<Status> getUserStatuses(@Max(Statuses.MAX_PIDS) List<@Pid Long> pids, List<@U8 Integer> keys) {
        return of(pids, keys);
    }

    private List<Status> of(Collection<Long> pids, List<Integer> keys) {
        List<Integer> order =
                keys.isEmpty() ? IntStream.range(0, Statuses.KEYS).boxed().toList() : keys;
        return statuses.of(pids, keys).entrySet().stream()
                .map(each -> new Status(
                        each.getKey(),
                        order.stream()
                                .map(key -> each.getValue().getOrDefault(key, new byte[0]))
                                .toList()))
                .toList();
    }
}
