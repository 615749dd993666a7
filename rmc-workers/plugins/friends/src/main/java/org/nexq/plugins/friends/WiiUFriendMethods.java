package org.nexq.plugins.friends;

import java.util.List;
import java.util.Optional;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.RateLimit;
import org.nexq.model.DateTime;
import org.nexq.model.Max;
import org.nexq.model.Pid;
import org.nexq.model.U64;
import org.nexq.model.U8;

/**
 * The methods by which a friendship on the Wii U begins and ends.
 *
 * @param repeats counts requests to a player whom the caller has asked lately
 */
@Protocol(id = 102, name = "FriendsWiiU", restartable = true)
record WiiUFriendMethods(
        PlayerTable players,
        FriendTable friends,
        RequestTable requests,
        Pushes pushes,
        WiiULists lists,
        RateLimit rate,
        RateLimit repeats) {
    private static final int MAX_BLOCKS = 100;

    @Method(2)
    WiiU.RequestReply addFriend(Call call, @Pid long other) {
        return addFriendRequest(call, other, 0, "", 0, "", GameKey.NONE);
    }

    @Method(3)
    WiiU.RequestReply addFriendByName(Call call, @Max(64) String name) {
        return addFriend(call, players.findByName(name).orElseThrow(Refusal.INVALID_PRINCIPAL_ID::exception));
    }

    /** Cemu cancels a request this way too. */
    @Method(4)
    void removeFriend(Call call, @Pid long other) {
        Refusal.NOT_A_FRIEND.unless(endRelation(beginChange(call), other));
    }

    /** If the other player has asked too, the two are friends at once. */
    @Method(5)
    WiiU.RequestReply addFriendRequest(
            Call call,
            @Pid long other,
            @U8 int unknown1,
            @Max(256) String message,
            @U8 int unknown2,
            String unknown3,
            GameKey game) {
        Refusal.INVALID_PRINCIPAL_ID.unless(
                other != Refusal.requirePlayer(call) && players.exists(Console.WII_U, other));
        rate.acquire(call.caller());
        long pid = beginChange(call);
        Player recipient = players.get(Console.WII_U, other);
        List<Long> own = friends.of(Console.WII_U, pid);
        Refusal.ALREADY_FRIENDS.unless(!own.contains(other));
        Refusal.BLOCKED_BY_CALLER.unless(!friends.hasBlocked(pid, other));
        Optional<RequestTable.Request> theirs = requests.between(other, pid);
        if (theirs.isPresent()) {
            return new WiiU.RequestReply(theirs.get().shownWith(recipient), accept(theirs.get()));
        }
        Optional<RequestTable.Request> earlier = requests.between(pid, other);
        if (earlier.isPresent()) {
            return new WiiU.RequestReply(earlier.get().shownWith(recipient), WiiU.FriendInfo.NONE);
        }
        Refusal.REQUESTS_REFUSED.unless(!recipient.preference().refuseRequests());
        Refusal.OWN_LIST_FULL.unless(own.size() + requests.sentBy(pid).size() < FriendTable.MAX_FRIENDS);
        if (requests.forget(pid, other)) {
            repeats.acquire(call.caller());
        }
        RequestTable.Request request = requests.add(pid, other, message, game);
        if (!friends.hasBlocked(other, pid)) {
            pushes.send(other, Pushes.Type.WII_U_REQUEST, pid, request.shownWith(players.get(Console.WII_U, pid)));
        }
        return new WiiU.RequestReply(request.shownWith(recipient), WiiU.FriendInfo.NONE);
    }

    @Method(6)
    void cancelFriendRequest(Call call, @U64 long id) {
        long pid = beginChange(call);
        endRelation(
                pid,
                requests.sentBy(pid).stream()
                        .filter(request -> request.id() == id)
                        .findAny()
                        .orElseThrow(Refusal.NO_SUCH_REQUEST::exception)
                        .recipient());
    }

    @Method(7)
    WiiU.FriendInfo acceptFriendRequest(Call call, @U64 long id) {
        return accept(received(call, id));
    }

    @Method(8)
    void deleteFriendRequest(Call call, @U64 long id) {
        requests.close(received(call, id));
    }

    @Method(9)
    WiiU.BlacklistedPrincipal denyFriendRequest(Call call, @U64 long id) {
        RequestTable.Request request = received(call, id);
        return block(request.recipient(), request.sender(), request.game());
    }

    @Method(10)
    void markFriendRequestsAsReceived(Call call, @Max(1024) List<@U64 Long> ids) {
        requests.markReceived(Refusal.requirePlayer(call), ids);
    }

    @Method(11)
    WiiU.BlacklistedPrincipal addBlackList(Call call, WiiU.BlacklistedPrincipal entry) {
        Refusal.INVALID_PRINCIPAL_ID.unless(
                entry.player().pid() != call.caller().pid());
        return block(beginChange(call), entry.player().pid(), entry.game());
    }

    /** A request that the other player sent while blocked is never shown. */
    @Method(12)
    void removeBlackList(Call call, @Pid long other) {
        long pid = beginChange(call);
        Refusal.NOT_BLOCKED.unless(friends.unblock(pid, other));
        requests.between(other, pid).ifPresent(requests::close);
    }

    private long beginChange(Call call) {
        long pid = Refusal.requirePlayer(call);
        friends.lock();
        return pid;
    }

    private RequestTable.Request received(Call call, long id) {
        return requests.received(beginChange(call), id).orElseThrow(Refusal.NO_SUCH_REQUEST::exception);
    }

    /** The player who accepts is pushed the new friend too, since Cemu ignores the reply. */
    private WiiU.FriendInfo accept(RequestTable.Request request) {
        long pid = request.recipient();
        long other = request.sender();
        Refusal.OWN_LIST_FULL.unless(friends.list(Console.WII_U, pid).size() < FriendTable.MAX_FRIENDS);
        Refusal.OTHER_LIST_FULL.unless(friends.list(Console.WII_U, other).size() < FriendTable.MAX_FRIENDS);
        DateTime now = players.now();
        requests.forget(other, pid);
        requests.forget(pid, other);
        friends.add(Console.WII_U, pid, other, now);
        friends.add(Console.WII_U, other, pid, now);
        List<WiiU.FriendInfo> both = lists.friendInfos(
                List.of(new FriendTable.Entry(pid, now, true), new FriendTable.Entry(other, now, true)));
        pushes.send(other, Pushes.Type.WII_U_FRIEND, pid, both.get(0));
        pushes.send(pid, Pushes.Type.WII_U_FRIEND, other, both.get(1));
        return both.get(1);
    }

    /** Ends a friendship or withdraws the player's request, and returns whether there was either. */
    private boolean endRelation(long pid, long other) {
        Optional<RequestTable.Request> request = requests.between(pid, other);
        request.ifPresent(requests::close);
        friends.remove(Console.WII_U, other, pid);
        boolean ended = friends.remove(Console.WII_U, pid, other) || request.isPresent();
        if (ended && !friends.hasBlocked(/* pid= */ other, /* other= */ pid)) {
            pushes.send(other, Pushes.Type.WII_U_REMOVED, pid, NintendoNotificationEvent.General.EMPTY);
        }
        return ended;
    }

    private WiiU.BlacklistedPrincipal block(long pid, long other, GameKey game) {
        var block = new FriendTable.Block(other, game, players.now());
        endRelation(pid, other);
        requests.between(other, pid).ifPresent(requests::close);
        friends.block(pid, block);
        Refusal.BLOCK_LIST_FULL.unless(friends.blocksOf(pid).size() <= MAX_BLOCKS);
        return lists.blocked(List.of(block)).get(0);
    }
}
