package org.nexq.plugins.matchmaking;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Session;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/** Entering and leaving lobbies, and their roles. Every method runs in the plugin's serial group. */
final class Lobbies {
    private final Context context;
    private final Settings settings;
    private final Admission admission;
    private final Notices notices;

    Lobbies(Context context, Settings settings, Admission admission, Notices notices) {
        this.context = context;
        this.settings = settings;
        this.admission = admission;
        this.notices = notices;
    }

    private LobbyTable table() {
        return new LobbyTable(context.sql());
    }

    private SeatTable seats() {
        return new SeatTable(context.sql());
    }

    /** Comes before a party creates or searches. Games do not always leave one lobby before they look for the next. */
    void prepare(Party party) {
        if (settings.leaveOtherSessions()) {
            for (Seat seat : seats().inSessions(List.of(party.pid()))) {
                if (seat.gid() != party.teamGid()) {
                    leave(table().get(seat.gid()), seat, Notices.LEFT, "");
                }
            }
        }
        if (!settings.leaveOtherSessions()
                || party.teamGid() != 0
                || !party.others().isEmpty()) {
            admission.requireRoomForAnotherSession(party.pids());
        }
    }

    Lobby create(Party party, MatchmakeSession terms) {
        Lobby lobby = Lobby.create(
                Schema.nextGid(context.sql()),
                party.pid(),
                terms,
                context.clock().instant());
        if (party.seats() > lobby.free()) {
            throw new NexException(ResultCode.RENDEZVOUS_SESSION_FULL);
        }
        admission.requireMembers(terms, party.pids());
        table().deleteEmptyOwnedBy(party.pid());
        return seat(lobby, List.of(), party, true);
    }

    /** Seats a party in a lobby that a search found, unless it is refused there. */
    boolean tryJoin(Lobby lobby, Party party) {
        List<Seat> seated = seats().in(lobby.id);
        if (admission
                .refusal(lobby, pids(seated), party.pid(), party.pids(), party.seats())
                .isPresent()) {
            return false;
        }
        seat(lobby, seated, party, true);
        return true;
    }

    /** @param alreadyIn whether the caller claims to have a seat, and only brings others */
    Lobby join(long gid, Party party, Admission.Passwords passwords, boolean alreadyIn) {
        Lobby lobby = table().get(gid);
        List<Seat> seated = seats().in(gid);
        Seat own = seated.stream()
                .filter(seat -> seat.pid() == party.pid())
                .findAny()
                .orElse(null);
        if (own == null && alreadyIn) {
            throw new NexException(ResultCode.RENDEZVOUS_NOT_PARTICIPATED_GATHERING);
        } else if (own == null) {
            admission.requirePasswords(lobby, passwords);
        } else if (own.connectionId() != party.caller().connectionId()) {
            // The player is back before the old connection has timed out, and keeps the seat.
            seats().put(own.on(party.caller().connectionId()), context.clock().instant());
        } else if (!alreadyIn) {
            throw new NexException(ResultCode.RENDEZVOUS_ALREADY_PARTICIPATED_GATHERING);
        }

        List<Long> newcomers = own == null ? party.pids() : party.otherPids();
        if (newcomers.isEmpty()) {
            return lobby;
        }
        admission
                .refusal(lobby, pids(seated), party.pid(), newcomers, own == null ? party.seats() : newcomers.size())
                .ifPresent(reason -> {
                    throw new NexException(reason);
                });
        admission.requireRoomForAnotherSession(newcomers);
        return seat(lobby, seated, party, own == null);
    }

    private Lobby seat(Lobby lobby, List<Seat> seated, Party party, boolean withCaller) {
        long turn = seated.isEmpty() ? 0 : seated.get(seated.size() - 1).turn();
        List<Seat> added = new ArrayList<>();
        if (withCaller) {
            added.add(new Seat(lobby.id, party.pid(), party.caller().connectionId(), party.localSeats(), ++turn));
        }
        for (Session other : party.others()) {
            added.add(new Seat(lobby.id, other.pid(), other.connectionId(), 1, ++turn));
        }
        for (Seat seat : added) {
            seats().put(seat, context.clock().instant());
            lobby.taken += seat.seats();
        }
        if (seated.isEmpty() && !lobby.stored.isEmpty()) {
            table().markOccupied(lobby);
        }
        table().save(lobby);
        notices.joined(lobby.gathering(), party.pid(), pids(added), pids(seated), party.message(), lobby.taken);
        return lobby;
    }

    /** @param type {@link Notices#LEFT} or {@link Notices#DISCONNECTED} */
    void leave(Lobby lobby, Seat seat, int type, String message) {
        long leaver = seat.pid();
        seats().remove(seat);
        lobby.taken -= seat.seats();
        if (lobby.gathering().hasAny(Gathering.PERSISTENT | Gathering.MAY_BE_EMPTY)) {
            table().save(lobby);
            if (lobby.taken == 0) {
                table().markEmpty(lobby, context.clock().instant(), seat.connectionId());
            }
            return;
        }
        List<Long> remaining = seats().pidsIn(lobby.id);
        if (remaining.isEmpty() || (leaver == lobby.owner && !lobby.gathering().hasAny(Gathering.MIGRATE_OWNER))) {
            unregister(lobby, leaver);
            return;
        }
        if (leaver == lobby.owner) {
            lobby.owner = remaining.get(0);
            notices.ownerChanged(lobby.gathering(), leaver, remaining);
        }
        if (leaver == lobby.host) {
            lobby.host = remaining.contains(lobby.owner) ? lobby.owner : remaining.get(0);
            notices.hostChanged(lobby.gathering(), leaver, remaining);
        }
        table().save(lobby);
        notices.left(lobby.gathering(), leaver, type, message, remaining);
    }

    void unregister(Lobby lobby, long source) {
        notices.unregistered(lobby.id, source, seats().pidsIn(lobby.id));
        table().delete(lobby);
    }

    /** Makes a participant the host, and the owner too if asked. */
    void takeOver(Lobby lobby, long pid, boolean asOwner) {
        if (!seats().has(lobby.id, pid)) {
            throw new NexException(ResultCode.RENDEZVOUS_PERMISSION_DENIED);
        } else if (asOwner && pid != lobby.owner && !lobby.gathering().hasAny(Gathering.HOST_MAY_OWN)) {
            throw new NexException(ResultCode.RENDEZVOUS_INVALID_OPERATION);
        }
        lobby.host = pid;
        setOwner(lobby, asOwner ? pid : lobby.owner, pid);
    }

    /** Hands a lobby to the first candidate who can have it. With no candidates, any other participant is one. */
    void handOver(Lobby lobby, List<Long> candidates, boolean participantsOnly) {
        List<Long> participants = seats().pidsIn(lobby.id);
        Set<Long> eligible = new HashSet<>(participants);
        if (!participantsOnly) {
            context.sessions().byPids(candidates).forEach(online -> eligible.add(online.pid()));
        }
        eligible.remove(lobby.owner);
        long heir = (candidates.isEmpty() ? participants : candidates)
                .stream()
                        .filter(eligible::contains)
                        .findFirst()
                        .orElseThrow(() -> new NexException(
                                participantsOnly
                                        ? ResultCode.RENDEZVOUS_NOT_PARTICIPATED_GATHERING
                                        : ResultCode.RENDEZVOUS_USER_IS_OFFLINE));
        setOwner(lobby, heir, lobby.owner);
    }

    private void setOwner(Lobby lobby, long owner, long source) {
        long previous = lobby.owner;
        lobby.owner = owner;
        table().save(lobby);
        if (owner != previous) {
            notices.ownerChanged(lobby.gathering(), source, seats().pidsIn(lobby.id));
        }
    }

    /** Returns a lobby for its owner to change. */
    static Lobby owned(Call call, long gid) {
        Lobby lobby = new LobbyTable(call.sql()).get(gid);
        if (lobby.owner != call.caller().pid()) {
            throw new NexException(ResultCode.RENDEZVOUS_PERMISSION_DENIED);
        }
        return lobby;
    }

    private static List<Long> pids(List<Seat> seats) {
        return seats.stream().map(Seat::pid).toList();
    }
}
