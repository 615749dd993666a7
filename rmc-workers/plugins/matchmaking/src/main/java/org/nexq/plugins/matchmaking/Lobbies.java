package org.nexq.plugins.matchmaking;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.nexq.api.Call;
import org.nexq.api.Caller;
import org.nexq.api.Context;
import org.nexq.api.LobbyEvent;
import org.nexq.api.Session;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/** Entering and leaving lobbies, and their roles. Every method runs in the plugin's serial group. */
final class Lobbies {
    private final Context context;
    private final GameModes modes;
    private final Settings settings;
    private final Hooks hooks;
    private final RateLimits rateLimits;
    private final JoinPolicy policy;
    private final LobbyNotifications notifications;

    Lobbies(
            Context context,
            GameModes modes,
            Settings settings,
            Hooks hooks,
            RateLimits rateLimits,
            JoinPolicy policy,
            LobbyNotifications notifications) {
        this.context = context;
        this.modes = modes;
        this.settings = settings;
        this.hooks = hooks;
        this.rateLimits = rateLimits;
        this.policy = policy;
        this.notifications = notifications;
    }

    private LobbyTable table() {
        return new LobbyTable(context.sql());
    }

    private SeatTable seats() {
        return new SeatTable(context.sql());
    }

    /** Comes before a party creates or searches. Games do not always leave one lobby before they look for the next. */
    void prepare(Party party, MatchmakeSession wanted) {
        modes.enter(wanted.gameMode());
        lockSeatsOf(party.pid());
        if (settings.leaveOtherSessions()) {
            for (Seat seat : seats().inSessions(List.of(party.pid()))) {
                if (seat.gid() != party.teamGid()) {
                    // A lobby of another mode may have ended since its seat was read.
                    modes.find(seat.gid()).ifPresent(lobby -> leave(lobby, seat, LobbyNotifications.LEFT, ""));
                }
            }
        }
        if (!settings.leaveOtherSessions()
                || party.teamGid() != 0
                || !party.others().isEmpty()) {
            policy.requireRoomForAnotherSession(party, 0);
        }
    }

    Lobby create(Party party, MatchmakeSession terms) {
        Lobby lobby = Lobby.create(
                terms.codeword().isEmpty()
                        ? MatchmakingSchema.nextGid(context.sql())
                        : MatchmakingSchema.randomGid(context.sql()),
                party.pid(),
                terms,
                context.clock().instant());
        if (party.seats() > lobby.free()) {
            throw new NexException(ResultCode.RENDEZVOUS_SESSION_FULL);
        }
        policy.requireMembers(terms, party.pids());
        List<LobbyTable.Deleted> empty = table().deleteEmptyOf(party.pid());
        empty.forEach(deleted -> modes.enter(deleted.gameMode()));
        announceEnded(empty.stream().map(LobbyTable.Deleted::gid).toList());
        context.announce(LobbyEvent.Kind.CREATED, lobby.id, party.pid());
        return seat(lobby, List.of(), party, true);
    }

    /** Seats a party in a lobby that a search found, unless it is hidden from the caller or refuses the party. */
    boolean tryJoin(Lobby lobby, Party party, VisibleLobbies viewer) {
        List<Seat> seated = seats().in(lobby.id);
        if (!viewer.sees(lobby, pids(seated), VisibleLobbies.Route.SEARCHED)
                || policy.refusal(
                                lobby, pids(seated), party.pid(), party.pids(), party.seats(), party.ignoresBlockList())
                        .isPresent()) {
            return false;
        }
        seat(lobby, seated, party, true);
        return true;
    }

    /** @param alreadyIn whether the caller claims to have a seat, and only brings others */
    Lobby join(long gid, Party party, JoinPolicy.Passwords passwords, boolean alreadyIn) {
        Lobby lobby = modes.get(gid);
        List<Seat> seated = seats().in(gid);
        Seat own = seated.stream()
                .filter(seat -> seat.pid() == party.pid())
                .findAny()
                .orElse(null);
        if (own == null && alreadyIn) {
            throw new NexException(ResultCode.RENDEZVOUS_NOT_PARTICIPATED_GATHERING);
        } else if (own == null) {
            if (party.pid() != lobby.owner
                    && !new VisibleLobbies(context.sql(), hooks, party.pid())
                            .mayReach(lobby, pids(seated), VisibleLobbies.Route.NAMED)) {
                throw new NexException(ResultCode.RENDEZVOUS_SESSION_VOID);
            }
            policy.requirePasswords(party.caller(), lobby, passwords);
        } else if (own.connectionId() != party.caller().connectionId() || own.byStranger()) {
            // The player is back before the old connection has timed out, or accepts a seat that a stranger gave.
            seats().put(
                            own.claimedOn(party.caller().connectionId()),
                            context.clock().instant());
        } else if (!alreadyIn) {
            throw new NexException(ResultCode.RENDEZVOUS_ALREADY_PARTICIPATED_GATHERING);
        }

        List<Long> newcomers = own == null ? party.pids() : party.otherPids();
        if (newcomers.isEmpty()) {
            return lobby;
        }
        policy.refusal(
                        lobby,
                        pids(seated),
                        party.pid(),
                        newcomers,
                        own == null ? party.seats() : newcomers.size(),
                        party.ignoresBlockList())
                .ifPresent(reason -> {
                    throw new NexException(reason);
                });
        lockSeatsOf(party.pid());
        policy.requireRoomForAnotherSession(party, gid);
        return seat(lobby, seated, party, own == null);
    }

    /** A player's seats span game modes, so no partition guards them. To avoid deadlocks, the mode is entered first. */
    private void lockSeatsOf(long pid) {
        context.sql().lock("matchmaking:seats:" + pid);
    }

    private Lobby seat(Lobby lobby, List<Seat> seated, Party party, boolean withCaller) {
        modes.enter(lobby);
        rateLimits.beforeInvolving(party.caller(), party.others().size());
        long turn = seated.isEmpty() ? 0 : seated.get(seated.size() - 1).turn();
        List<Seat> added = new ArrayList<>();
        if (withCaller) {
            added.add(Seat.own(lobby.id, party.pid(), party.caller().connectionId(), party.localSeats(), ++turn));
        }
        for (Session other : party.others()) {
            boolean byStranger = party.strangers().contains(other.pid());
            added.add(new Seat(lobby.id, other.pid(), other.connectionId(), 1, ++turn, party.pid(), byStranger));
        }
        for (Seat seat : added) {
            seats().put(seat, context.clock().instant(), party.message());
            context.announce(LobbyEvent.Kind.JOINED, lobby.id, seat.pid());
            lobby.taken += seat.seats();
            lobby.hasHost |= seat.pid() == lobby.host;
        }
        if (seated.isEmpty() && !lobby.stored.isEmpty()) {
            table().markOccupied(lobby);
        }
        table().save(lobby);
        notifications.joined(lobby.gathering(), party.pid(), pids(added), pids(seated), party.message(), lobby.taken);
        return lobby;
    }

    /** @param type {@link LobbyNotifications#LEFT} or {@link LobbyNotifications#DISCONNECTED} */
    void leave(Lobby lobby, Seat seat, int type, String message) {
        leave(lobby, seats().in(lobby.id), seat, type, message);
    }

    /** The same, for a caller who has read all the lobby's seats. */
    void leave(Lobby lobby, List<Seat> seated, Seat seat, int type, String message) {
        context.announce(LobbyEvent.Kind.LEFT, lobby.id, seat.pid());
        vacate(lobby, seated, seat, type, message);
    }

    /** NEX has no notification for this, so the player is told that the lobby has ended. */
    void eject(Lobby lobby, Seat seat) {
        context.announce(LobbyEvent.Kind.EJECTED, lobby.id, seat.pid());
        notifications.unregistered(lobby.id, lobby.owner, List.of(seat.pid()));
        vacate(lobby, seats().in(lobby.id), seat, LobbyNotifications.LEFT, "");
    }

    void announceEnded(List<Long> gids) {
        gids.forEach(gid -> context.announce(LobbyEvent.Kind.ENDED, gid, 0));
    }

    private void vacate(Lobby lobby, List<Seat> seated, Seat seat, int type, String message) {
        long leaver = seat.pid();
        seats().remove(seat);
        lobby.taken -= seat.seats();
        if (lobby.gathering().hasAny(Gathering.PERSISTENT | Gathering.MAY_BE_EMPTY)) {
            lobby.hasHost &= leaver != lobby.host;
            table().save(lobby);
            if (lobby.taken == 0) {
                table().markEmpty(lobby, context.clock().instant(), seat.connectionId());
            }
            return;
        }
        List<Long> remaining =
                seated.stream().map(Seat::pid).filter(pid -> pid != leaver).toList();
        if (remaining.isEmpty() || (leaver == lobby.owner && !lobby.gathering().hasAny(Gathering.MIGRATE_OWNER))) {
            unregister(lobby, leaver, remaining);
            return;
        }
        if (leaver == lobby.owner) {
            lobby.changeOwner(remaining.get(0));
            notifications.ownerChanged(lobby.gathering(), leaver, remaining);
        }
        if (leaver == lobby.host) {
            lobby.host = remaining.contains(lobby.owner) ? lobby.owner : remaining.get(0);
            notifications.hostChanged(lobby.gathering(), leaver, remaining);
        }
        table().save(lobby);
        notifications.left(lobby.gathering(), leaver, type, message, remaining);
    }

    void unregister(Lobby lobby, long source) {
        unregister(lobby, source, seats().pidsIn(lobby.id));
    }

    private void unregister(Lobby lobby, long source, List<Long> participants) {
        notifications.unregistered(lobby.id, source, participants);
        table().delete(lobby);
        participants.forEach(pid -> context.announce(LobbyEvent.Kind.LEFT, lobby.id, pid));
        announceEnded(List.of(lobby.id));
    }

    /** Makes a participant the owner, if the lobby's flags allow that, and returns whether they are. */
    boolean claim(Lobby lobby, long pid) {
        if (pid == lobby.owner) {
            return true;
        } else if (!seats().isReachableIn(lobby.id, pid)) {
            throw new NexException(ResultCode.RENDEZVOUS_PERMISSION_DENIED);
        } else if (!lobby.gathering().hasAny(Gathering.HOST_MAY_OWN)) {
            return false;
        }
        setOwner(lobby, pid, pid);
        return true;
    }

    /** Makes a participant the host, and the owner too if asked. */
    void takeOver(Lobby lobby, long pid, boolean asOwner) {
        Seat seat = seats().find(lobby.id, pid)
                .orElseThrow(() -> new NexException(ResultCode.RENDEZVOUS_PERMISSION_DENIED));
        if (asOwner && pid != lobby.owner && !lobby.gathering().hasAny(Gathering.HOST_MAY_OWN)) {
            throw new NexException(ResultCode.RENDEZVOUS_INVALID_OPERATION);
        }
        if (seat.byStranger()) {
            seats().put(seat.claimedOn(seat.connectionId()), context.clock().instant());
        }
        lobby.host = pid;
        lobby.hasHost = true;
        setOwner(lobby, asOwner ? pid : lobby.owner, pid);
    }

    /**
     * Hands a lobby to the first candidate who can have it: a participant, or else a friend of the owner who is online.
     * With no candidates, any other participant is one.
     */
    void handOver(Caller owner, Lobby lobby, List<Long> candidates, boolean participantsOnly) {
        List<Long> participants = seats().pidsIn(lobby.id);
        Set<Long> eligible = new HashSet<>(participants);
        if (!participantsOnly && !eligible.containsAll(candidates)) {
            Set<Long> outsiders = new HashSet<>(candidates);
            if (!settings.allowStrangersInParties()) {
                outsiders.retainAll(hooks.friendsOf(owner.pid()));
            }
            context.sessions().byPids(outsiders).forEach(online -> eligible.add(online.pid()));
        }
        eligible.remove(lobby.owner);
        long heir = (candidates.isEmpty() ? participants : candidates)
                .stream()
                        .filter(eligible::contains)
                        .findFirst()
                        .orElseThrow(() -> participantsOnly
                                ? new NexException(ResultCode.RENDEZVOUS_NOT_PARTICIPATED_GATHERING)
                                : new NexException(
                                        ResultCode.RENDEZVOUS_USER_IS_OFFLINE,
                                        "no candidate is a participant, or a friend who is online"));
        rateLimits.beforeInvolving(owner, participants.contains(heir) ? 0 : 1);
        setOwner(lobby, heir, lobby.owner);
    }

    private void setOwner(Lobby lobby, long owner, long source) {
        if (owner != lobby.owner) {
            lobby.changeOwner(owner);
            notifications.ownerChanged(lobby.gathering(), source, seats().pidsIn(lobby.id));
        }
        table().save(lobby);
    }

    /** Returns a lobby for its owner to change. */
    static Lobby owned(Call call, long gid) {
        return owned(call, new LobbyTable(call.sql()).get(gid));
    }

    static Lobby owned(Call call, Lobby lobby) {
        if (lobby.owner != call.caller().pid()) {
            throw new NexException(ResultCode.RENDEZVOUS_PERMISSION_DENIED);
        }
        return lobby;
    }

    private static List<Long> pids(List<Seat> seats) {
        return seats.stream().map(Seat::pid).toList();
    }
}
