package org.nexq.plugins.subscriber;

import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.Max;
import org.nexq.model.Pid;
import org.nexq.model.U8;

/** The status methods where each value travels with its key. */
@Protocol(id = SubscriberPlugin.PROTOCOL, name = "Subscriber", restartable = true)
record KeyedStatusMethods(Statuses statuses) {
    @Method(13)
    void updateUserStatus(Call call, List<KeyedStatus.Param> values) {
        statuses.update(
                call,
                values.stream()
                        .collect(Collectors.toMap(
                                KeyedStatus.Param::key, KeyedStatus.Param::value, (first, last) -> last)));
    }

    @Method(14)
    List<KeyedStatus> getFriendUserStatuses(Call call, List<@U8 Integer> keys) {
        return of(statuses.friendsOf(call), keys);
    }

    @Method(15)
    List<KeyedStatus> getUserStatuses(@Max(Statuses.MAX_PIDS) List<@Pid Long> pids, List<@U8 Integer> keys) {
        return of(pids, keys);
    }

    private List<KeyedStatus> of(Collection<Long> pids, List<Integer> keys) {
        return statuses.of(pids, keys).entrySet().stream()
                .map(each -> new KeyedStatus(each.getKey(), each.getValue()))
                .toList();
    }
}
