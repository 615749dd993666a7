package org.nexq.plugins.matchmaking;

import static org.nexq.plugins.matchmaking.Structures.MAX_TEXT;

import java.time.Instant;
import java.util.List;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.DateTime;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;
import org.nexq.model.Secret;
import org.nexq.model.U32;

/** Creating, changing and joining communities. They last until their owner ends them, whatever their flags. */
@Protocol(id = Protocols.EXTENSION, name = Protocols.EXTENSION_NAME, restartable = true)
record Communities(Context context, Settings settings, JoinPolicy policy, LobbyNotifications notifications) {
    @Method(17)
    @U32
    long createCommunity(Call call, PersistentGathering community, @Max(MAX_TEXT) String message) {
        long pid = call.caller().pid();
        if (!isOfficial(pid)
                && new CommunityTable(call.sql()).count(CommunityTable.ownedBy(pid))
                        >= settings.maxCommunitiesOwned()) {
            throw new NexException(ResultCode.RENDEZVOUS_PERSISTENT_GATHERING_CREATION_MAX);
        }
        PersistentGathering created = save(call, community, MatchmakingSchema.nextGid(call.sql()));
        seat(call, created.gathering(), message);
        return created.id();
    }

    @Method(18)
    void updateCommunity(Call call, PersistentGathering community) {
        requireOwner(call, community.id());
        save(call, community, community.id());
    }

    @Method(19)
    void joinCommunity(Call call, @U32 long gid, @Max(MAX_TEXT) String message, @Max(32) @Secret String password) {
        PersistentGathering community = new CommunityTable(call.sql()).get(gid);
        DateTime now = DateTime.of(context.clock().instant());
        SeatTable seats = new SeatTable(call.sql());
        Seat own = seats.find(gid, call.caller().pid()).orElse(null);
        if (own != null) {
            long connectionId = call.caller().connectionId();
            if (own.connectionId() == Seat.PERMANENT || own.connectionId() == connectionId) {
                throw new NexException(ResultCode.RENDEZVOUS_ALREADY_PARTICIPATED_GATHERING);
            }
            // The member is back before the old connection has timed out, and keeps the seat.
            seats.put(own.claimedOn(connectionId), context.clock().instant());
            return;
        }
        policy.requirePassword(call.caller(), community, password);
        if (now.compareTo(community.participationStart()) < 0 || now.compareTo(community.lastDay()) > 0) {
            throw new NexException(ResultCode.RENDEZVOUS_WITHOUT_PARTICIPATION_PERIOD);
        } else if (!policy.passesPolicy(community.gathering(), call.caller().pid())) {
            throw new NexException(ResultCode.RENDEZVOUS_NOT_FRIEND);
        }
        seat(call, community.gathering(), message);
    }

    void unregister(Call call, long gid) {
        requireOwner(call, gid);
        end(gid, call.caller().pid());
    }

    void end(long gid, long owner) {
        notifications.unregistered(gid, owner, new SeatTable(context.sql()).firstPidsIn(gid));
        new CommunityTable(context.sql()).delete(gid);
    }

    private boolean isOfficial(long pid) {
        return settings.officialCommunityOwners().contains(pid);
    }

    private PersistentGathering save(Call call, PersistentGathering community, long gid) {
        if (community.type() == PersistentGathering.OFFICIAL
                && !isOfficial(call.caller().pid())) {
            throw new NexException(
                    ResultCode.RENDEZVOUS_PERMISSION_DENIED, "the caller is not in official-community-owners");
        }
        PersistentGathering saved = community.withRoles(gid, call.caller().pid());
        new CommunityTable(call.sql()).save(saved);
        return saved;
    }

    private void seat(Call call, Gathering gathering, String message) {
        long pid = call.caller().pid();
        SeatTable seats = new SeatTable(call.sql());
        int members = seats.count(gathering.id());
        if (members >= gathering.capacity()) {
            throw new NexException(ResultCode.RENDEZVOUS_SESSION_FULL);
        } else if (!isOfficial(pid)
                && new CommunityTable(call.sql()).count(CommunityTable.joinedBy(pid))
                        >= settings.maxCommunitiesJoined()) {
            throw new NexException(ResultCode.RENDEZVOUS_PERSISTENT_GATHERING_PARTICIPATION_MAX);
        }
        List<Long> earlier = LobbyNotifications.isVerbose(gathering) ? seats.firstPidsIn(gathering.id()) : List.of();
        long endsWith =
                gathering.hasAny(Gathering.LEAVE_ON_DISCONNECT) ? call.caller().connectionId() : Seat.PERMANENT;
        Instant now = context.clock().instant();
        seats.put(Seat.own(gathering.id(), pid, endsWith, 1, now.toEpochMilli()), now, message);
        notifications.joined(gathering, pid, List.of(pid), earlier, message, members + 1);
    }

    private static void requireOwner(Call call, long gid) {
        if (new CommunityTable(call.sql()).get(gid).owner() != call.caller().pid()) {
            throw new NexException(ResultCode.RENDEZVOUS_PERMISSION_DENIED);
        }
    }
}
