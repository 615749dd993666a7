package org.nexq.plugins.friends;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.RateLimit;
import org.nexq.model.DateTime;
import org.nexq.model.Max;
import org.nexq.model.Pid;
import org.nexq.model.U64;

/** The methods for a 3DS's friend list. There are no requests: each player adds the other, and is not told until both have. */
@Protocol(id = 101, name = "Friends3DS", restartable = true)
record ThreeDsFriendMethods(PlayerTable players, FriendTable friends, Pushes pushes, RateLimit additions) {
    private static final int MAX_PIDS = FriendTable.MAX_FRIENDS;

    /** Consoles swap local codes when they meet. A code that is unknown gives the pid 0. */
    @Method(value = 9, name = "GetPrincipalIDByLocalFriendCode")
    List<ThreeDs.FriendRelationship> getPrincipalIdByLocalFriendCode(
            Call call, @U64 long ownCode, @Max(MAX_PIDS) List<@U64 Long> codes) {
        List<Long> own = friends.of(Console.THREE_DS, Refusal.requirePlayer(call));
        List<ThreeDs.FriendRelationship> found = codes.stream()
                .map(code -> players.findByLocalCode(code)
                        .map(pid -> new ThreeDs.FriendRelationship(
                                pid, code, own.contains(pid) ? ThreeDs.Relation.MUTUAL : ThreeDs.Relation.ONE_SIDED))
                        .orElse(new ThreeDs.FriendRelationship(0, code, ThreeDs.Relation.UNKNOWN)))
                .toList();
        setLocalCode(call, ownCode);
        return found;
    }

    @Method(10)
    List<ThreeDs.FriendRelationship> getFriendRelationships(Call call, @Max(MAX_PIDS) List<@Pid Long> pids) {
        Map<Long, ThreeDs.FriendRelationship> listed =
                getAllFriends(call).stream().collect(Collectors.toMap(ThreeDs.FriendRelationship::pid, each -> each));
        return pids.stream()
                .map(pid -> listed.getOrDefault(pid, new ThreeDs.FriendRelationship(pid, 0, ThreeDs.Relation.UNKNOWN)))
                .toList();
    }

    @Method(value = 11, name = "AddFriendByPrincipalID")
    ThreeDs.FriendRelationship addFriendByPrincipalId(Call call, @U64 long ownCode, @Pid long other) {
        return addFriendsByPrincipalId(call, ownCode, List.of(other)).get(0);
    }

    @Method(value = 12, name = "AddFriendBylstPrincipalID")
    List<ThreeDs.FriendRelationship> addFriendsByPrincipalId(
            Call call, @U64 long ownCode, @Max(MAX_PIDS) List<@Pid Long> pids) {
        change(call, ownCode, pids, List.of());
        return getFriendRelationships(call, pids);
    }

    @Method(13)
    void removeFriendByLocalFriendCode(Call call, @U64 long code) {
        change(call, 0, List.of(), listedWith(call, List.of(code)));
    }

    @Method(value = 14, name = "RemoveFriendByPrincipalID")
    void removeFriendByPrincipalId(Call call, @Pid long other) {
        change(call, 0, List.of(), List.of(other));
    }

    @Method(15)
    List<ThreeDs.FriendRelationship> getAllFriends(Call call) {
        List<FriendTable.Entry> entries = friends.list(Console.THREE_DS, Refusal.requirePlayer(call));
        List<Player> all = players.getAll(
                Console.THREE_DS, entries.stream().map(FriendTable.Entry::pid).toList());
        return IntStream.range(0, all.size())
                .mapToObj(i -> entries.get(i).mutual()
                        ? new ThreeDs.FriendRelationship(
                                all.get(i).pid(), all.get(i).localCode(), ThreeDs.Relation.MUTUAL)
                        : new ThreeDs.FriendRelationship(all.get(i).pid(), 0, ThreeDs.Relation.ONE_SIDED))
                .toList();
    }

    /** Makes the server's list that of the console, which knows some players by pid and others by local code. */
    @Method(value = 17, holdsPushes = true)
    List<ThreeDs.FriendRelationship> syncFriend(
            Call call, @U64 long ownCode, @Max(MAX_PIDS) List<@Pid Long> pids, @Max(MAX_PIDS) List<@U64 Long> codes) {
        List<Long> wanted = Stream.concat(
                        Stream.concat(pids.stream(), listedWith(call, codes).stream()),
                        codes.stream().flatMap(code -> players.findByLocalCode(code).stream()))
                .distinct()
                .toList();
        change(
                call,
                ownCode,
                wanted,
                listed(call).stream().filter(pid -> !wanted.contains(pid)).toList());
        return getFriendRelationships(call, wanted);
    }

    /** Those on the caller's list who have one of these codes. A stranger who claims the same code cannot hide them. */
    private List<Long> listedWith(Call call, List<Long> codes) {
        return players.getAll(Console.THREE_DS, listed(call)).stream()
                .filter(player -> player.localCode() != 0 && codes.contains(player.localCode()))
                .map(Player::pid)
                .toList();
    }

    private List<Long> listed(Call call) {
        return friends.list(Console.THREE_DS, Refusal.requirePlayer(call)).stream()
                .map(FriendTable.Entry::pid)
                .toList();
    }

    /** Most calls change nothing, and take no lock. */
    private void change(Call call, long ownCode, List<Long> wanted, List<Long> removed) {
        long pid = Refusal.requirePlayer(call);
        List<Long> listed = listed(call);
        List<Long> added = wanted.stream()
                .distinct()
                .filter(other -> other != pid && !listed.contains(other) && players.exists(Console.THREE_DS, other))
                .toList();
        if (!added.isEmpty()) {
            additions.acquire(call.caller(), added.size());
        }
        if (!added.isEmpty() || !removed.isEmpty()) {
            friends.lock();
        }
        setLocalCode(call, ownCode);
        removed.forEach(other -> friends.remove(Console.THREE_DS, pid, other));
        if (!added.isEmpty()) {
            DateTime now = players.now();
            added.forEach(other -> friends.add(Console.THREE_DS, pid, other, now));
            Refusal.OWN_LIST_FULL.unless(listed(call).size() <= FriendTable.MAX_FRIENDS);
            var event = new NintendoNotificationEvent.General(
                    0, players.get(Console.THREE_DS, pid).localCode(), now.bits(), "");
            friends.of(Console.THREE_DS, pid).stream()
                    .filter(added::contains)
                    .forEach(other -> pushes.send(other, Pushes.Type.THREE_DS_MUTUAL, pid, event));
        }
    }

    private void setLocalCode(Call call, long code) {
        long pid = call.caller().pid();
        if (code != 0 && players.get(Console.THREE_DS, pid).localCode() != code) {
            players.set(Console.THREE_DS, pid, "local_code", code);
        }
    }
}
