package org.nexq.plugins.matchmaking;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Call;
import org.nexq.api.store.Sql;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/** The lobbies that one player may learn of, during one call. Every search and look-up goes through it. */
final class VisibleLobbies {
    /** The most lobbies that are read to fill one page. */
    private static final int MAX_READ = 1024;

    /** How the player came upon a lobby, which decides what they must have known already. */
    enum Route {
        /** By a search that has matched its codeword. */
        SEARCHED,
        /** By its one id. */
        NAMED,
        /** By a player's pid, or among many ids. */
        LISTED
    }

    /** A lobby, and whether the player is in it. */
    record Seen(Lobby lobby, boolean seated) {
        /** Only participants see a session's secrets. */
        MatchmakeSession detail() {
            return seated ? lobby.session() : lobby.listing();
        }

        MatchmakeSession listing() {
            return lobby.listing();
        }
    }

    final Sql sql;

    private final Hooks hooks;
    private final long pid;
    private @Nullable Set<Long> friends;

    VisibleLobbies(Sql sql, Hooks hooks, long pid) {
        this.sql = sql;
        this.hooks = hooks;
        this.pid = pid;
    }

    /** For a call that changes nothing. */
    static VisibleLobbies of(Call call, Hooks hooks) {
        return new VisibleLobbies(call.sql().readOnly(), hooks, call.caller().pid());
    }

    boolean sees(Lobby lobby, List<Long> participants, Route route) {
        if (pid == lobby.owner || participants.contains(pid)) {
            return true;
        }
        MatchmakeSession session = lobby.session();
        return (session.gathering().participationPolicy() != Gathering.FRIENDS_ONLY || hasFriendIn(lobby, participants))
                && mayReach(lobby, participants, route);
    }

    /** As {@link #sees} for an outsider, but ignores the participation policy, for which a join has an error of its own. */
    boolean mayReach(Lobby lobby, List<Long> participants, Route route) {
        MatchmakeSession session = lobby.session();
        // A lobby that got its codeword by an edit has an id that anybody can count up to.
        boolean knowsEnough = session.codeword().isEmpty()
                || switch (route) {
                    case SEARCHED -> true;
                    case NAMED ->
                        MatchmakingSchema.isRandom(lobby.id)
                                || hooks.lastCodewordOf(pid).equals(session.codeword());
                    case LISTED -> false;
                };
        return (knowsEnough || hasFriendIn(lobby, participants))
                && hooks.rules().mayFind(pid, session, participants);
    }

    private boolean hasFriendIn(Lobby lobby, List<Long> participants) {
        return friends().contains(lobby.owner) || participants.stream().anyMatch(friends()::contains);
    }

    /** A hidden lobby gives the same error as one that does not exist. */
    Seen get(long gid) {
        return byIds(List.of(gid)).stream()
                .findAny()
                .orElseThrow(() -> new NexException(ResultCode.RENDEZVOUS_SESSION_VOID));
    }

    /** Looks up ids that the player gave. A list of several could be guesses. */
    List<Seen> byIds(List<Long> gids) {
        return among(gids, gids.size() == 1 ? Route.NAMED : Route.LISTED);
    }

    /** Returns those that exist and are not hidden, once each and in the given order. */
    List<Seen> among(Collection<Long> gids, Route route) {
        List<Lobby> lobbies = new LobbyTable(sql).findAll(gids);
        Map<Long, List<Long>> seated = new SeatTable(sql)
                .pidsIn(lobbies.stream().map(lobby -> lobby.id).toList());
        List<Seen> seen = new ArrayList<>();
        for (Lobby lobby : lobbies) {
            List<Long> participants = seated.getOrDefault(lobby.id, List.of());
            if (sees(lobby, participants, route)) {
                seen.add(new Seen(lobby, participants.contains(pid)));
            }
        }
        return seen;
    }

    /**
     * Returns a page in which hidden lobbies take no place. Only a lobby that has been read is known to be hidden, so
     * the part of an offset that is beyond one full page counts hidden lobbies too.
     */
    List<Seen> page(Where where, String order, ResultPage page, Route route) {
        int skip = (int) Math.min(page.offset(), ResultPage.MAX_SIZE);
        int wanted = skip + page.size();
        List<Long> gids =
                new LobbyTable(sql).gids(where, order, new ResultPage(page.offset() - skip, MAX_READ, page.random()));
        List<Seen> seen = new ArrayList<>();
        for (int next = 0; next < gids.size() && seen.size() < wanted; ) {
            int end = Math.min(gids.size(), next + Math.max(wanted - seen.size(), next));
            seen.addAll(among(gids.subList(next, end), route));
            next = end;
        }
        return seen.stream().skip(skip).limit(page.size()).toList();
    }

    /** Returns the condition that the player passes a lobby's participation policy. */
    Where passesPolicy() {
        LobbyTable table = new LobbyTable(sql);
        if (!table.anyForFriendsOnly()) {
            return new Where();
        }
        return new Where()
                .and(
                        "(policy <> ? OR owner = ? OR owner IN (?))",
                        Gathering.FRIENDS_ONLY,
                        pid,
                        table.ownersOfFriendsOnly(friends()));
    }

    /** A friend list may come from another service, so it is fetched once, and only when it can matter. */
    private Set<Long> friends() {
        if (friends == null) {
            try {
                friends = hooks.friendsOf(pid);
            } catch (NexException e) {
                if (!e.result().equals(ResultCode.RENDEZVOUS_CONNECTION_FAILURE)) {
                    throw e;
                }
                // While that service is away, public lobbies are still found, and friends' are hidden.
                friends = Set.of();
            }
        }
        return friends;
    }
}
