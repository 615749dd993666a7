package org.nexq.plugins.matchmaking;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.nexq.api.Caller;
import org.nexq.api.Context;
import org.nexq.api.store.Sql;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/** Decides who may take seats in a lobby. */
record JoinPolicy(Context context, Settings settings, Hooks hooks, RateLimits rateLimits) {
    /** The most players in a lobby whose game sets no lower limit. */
    private static final int MAX_PLAYERS = 1024;

    /** What a player gives to get into a locked lobby. */
    record Passwords(String user, String system) {
        static final Passwords NONE = new Passwords("", "");
    }

    /** A lock that is not set takes any password. */
    private static boolean opens(String lock, String given) {
        return lock.isEmpty()
                || MessageDigest.isEqual(lock.getBytes(StandardCharsets.UTF_8), given.getBytes(StandardCharsets.UTF_8));
    }

    /** An empty password opens no lock, so giving one is no guess. */
    private static boolean isGuess(String lock, String given) {
        return !lock.isEmpty() && !given.isEmpty();
    }

    void requirePasswords(Caller caller, Lobby lobby, Passwords given) {
        String userPassword = lobby.session().userPassword();
        if (isGuess(userPassword, given.user) || isGuess(lobby.systemPassword, given.system)) {
            rateLimits.beforePassword(caller);
        }
        if (!opens(userPassword, given.user)) {
            throw new NexException(ResultCode.RENDEZVOUS_MATCHMAKE_SESSION_USER_PASSWORD_UNMATCH);
        } else if (!opens(lobby.systemPassword, given.system)) {
            throw new NexException(ResultCode.RENDEZVOUS_MATCHMAKE_SESSION_SYSTEM_PASSWORD_UNMATCH);
        }
    }

    void requirePassword(Caller caller, PersistentGathering community, String given) {
        if (isGuess(community.password(), given)) {
            rateLimits.beforePassword(caller);
        }
        if (!opens(community.password(), given)) {
            throw new NexException(ResultCode.RENDEZVOUS_INVALID_GATHERING_PASSWORD);
        }
    }

    /**
     * A seat counts against the player who asked for it, so nobody can use up another's. The seats that the caller has
     * given others count only against bringing more, so one of those who stays cannot keep the caller from playing
     * alone.
     *
     * @param gid the session to enter, or 0 if it is not yet known
     */
    void requireRoomForAnotherSession(Party party, long gid) {
        SeatTable seats = new SeatTable(context.sql());
        Set<Long> sessions = new HashSet<>();
        for (Seat seat : seats.inSessions(List.of(party.pid()))) {
            if (seat.broughtBy() == 0) {
                sessions.add(seat.gid());
            }
        }
        if (!party.others().isEmpty()) {
            sessions.addAll(seats.sessionsWithSeatsBroughtBy(party.pid()));
        }
        sessions.remove(gid);
        if (sessions.size() >= settings.maxSessionsPerPlayer()) {
            throw new NexException(ResultCode.RENDEZVOUS_LIMIT_EXCEEDED, "the caller has seats in too many sessions");
        }
    }

    /** Returns why the newcomers whom a caller brings may not join, if there is a reason. */
    Optional<ResultCode> refusal(
            Lobby lobby,
            List<Long> participants,
            long caller,
            List<Long> newcomers,
            int seats,
            boolean ignoresBlockList) {
        MatchmakeSession session = lobby.session();
        boolean byOwner = caller == lobby.owner;
        if (!Collections.disjoint(participants, newcomers)) {
            return Optional.of(ResultCode.RENDEZVOUS_ALREADY_PARTICIPATED_GATHERING);
        } else if (!lobby.open && !byOwner && !settings.joinClosedSessions()) {
            return Optional.of(ResultCode.RENDEZVOUS_SESSION_CLOSED);
        } else if (seats > lobby.free() || participants.size() + newcomers.size() > MAX_PLAYERS) {
            return Optional.of(ResultCode.RENDEZVOUS_SESSION_FULL);
        } else if (!LobbyNotifications.canAnnounce(session.gathering(), newcomers.size(), participants.size())) {
            return Optional.of(ResultCode.RENDEZVOUS_LIMIT_EXCEEDED);
        } else if (shutsOut(session, newcomers)) {
            return Optional.of(ResultCode.RENDEZVOUS_PERMISSION_DENIED);
        }
        Optional<ResultCode> blocked = byOwner
                ? Optional.empty()
                : new BlockTable(context.sql().readOnly())
                        .refusal(
                                newcomers,
                                Stream.concat(Stream.of(lobby.owner), participants.stream())
                                        .toList(),
                                ignoresBlockList);
        if (blocked.isPresent()) {
            return blocked;
        }
        for (long pid : newcomers) {
            if (!byOwner && !passesPolicy(session.gathering(), pid)) {
                return Optional.of(ResultCode.RENDEZVOUS_NOT_FRIEND);
            }
            try {
                if (!hooks.rules().mayJoin(pid, session, participants)) {
                    return Optional.of(ResultCode.RENDEZVOUS_PERMISSION_DENIED);
                }
            } catch (NexException veto) {
                return Optional.of(veto.result());
            }
        }
        return Optional.empty();
    }

    boolean passesPolicy(Gathering gathering, long pid) {
        return gathering.participationPolicy() != Gathering.FRIENDS_ONLY
                || pid == gathering.owner()
                || hooks.friendsOf(pid).contains(gathering.owner());
    }

    /** Refuses to put a session in a community with a password, unless all these players are members. */
    void requireMembers(MatchmakeSession session, List<Long> pids) {
        if (shutsOut(session, pids)) {
            throw new NexException(ResultCode.RENDEZVOUS_PERMISSION_DENIED);
        }
    }

    /** The sessions of a community with a password are for its members. */
    private boolean shutsOut(MatchmakeSession session, List<Long> pids) {
        long gid = session.community();
        Sql sql = context.sql().readOnly();
        return gid != 0
                && new CommunityTable(sql)
                        .find(gid)
                        .filter(community -> !community.password().isEmpty())
                        .isPresent()
                && new SeatTable(sql).findAll(gid, pids).size() < pids.size();
    }
}
