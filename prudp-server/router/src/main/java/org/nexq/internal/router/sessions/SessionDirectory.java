package org.nexq.internal.router.sessions;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.envelope.Audience;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;

/** Finds sessions by each of their keys in constant time. Only admitted sessions count as online. */
public final class SessionDirectory {
    // These tables chain their collisions. Open addressing would suffer, since ids are sequential and clients choose
    // which ids to look up.
    private final Map<Long, SessionState> byId = new LinkedHashMap<>();
    private final Map<Integer, SessionState> byClientId = new HashMap<>();
    private final Map<Long, SessionState> newestByPid = new HashMap<>();
    private final TreeSet<Long> onlineInOrder = new TreeSet<>(Long::compareUnsigned);
    private final Map<String, Set<SessionState>> subscribers = new HashMap<>();
    private final Map<Long, Set<SessionState>> tokenDueByPid = new HashMap<>();
    private int localOnline;

    public void add(SessionState session) {
        index(session);
        if (session.admitted()) {
            link(session);
        }
    }

    /** Adds a secure session of this node that does not count until it is {@linkplain #admit admitted}. */
    public void addWithTokenDue(SessionState session) {
        session.tokenDue = true;
        add(session);
        tokenDueByPid
                .computeIfAbsent(session.peer().pid(), unused -> new HashSet<>())
                .add(session);
    }

    /** Puts a session online if it is open and its token was due, and says whether it did. */
    public boolean admit(SessionState session) {
        if (!session.tokenDue || session.ended) {
            return false;
        }
        removeFrom(tokenDueByPid, session.peer().pid(), session);
        session.tokenDue = false;
        link(session);
        return true;
    }

    /** Takes a session offline. It can still be found by its id until it is {@linkplain #remove removed}. */
    public void end(SessionState session) {
        if (session.ended) {
            return;
        }
        session.ended = true;
        byClientId.remove(session.peer().clientId(), session);
        if (session.topics != null) {
            List.copyOf(session.topics).forEach(topic -> unsubscribe(session, topic));
        }
        if (session.tokenDue) {
            removeFrom(tokenDueByPid, session.peer().pid(), session);
        } else if (session.secure()) {
            unlink(session);
            localOnline -= session.local() && !hasLocal(session.peer().pid()) ? 1 : 0;
        }
    }

    public void remove(SessionState session) {
        end(session);
        byId.remove(session.id(), session);
    }

    public @Nullable SessionState byId(long id) {
        return byId.get(id);
    }

    /** The one session that an audience means; null for a topic. */
    public @Nullable SessionState find(Audience audience) {
        if (audience instanceof Audience.OneConnection one) {
            return byId(one.connection());
        }
        return audience instanceof Audience.Player player ? newest(player.pid()) : null;
    }

    public @Nullable SessionState byClientId(int clientId) {
        return byClientId.get(clientId);
    }

    public @Nullable SessionState newest(long pid) {
        return newestByPid.get(pid);
    }

    /** A player's secure sessions on all nodes, and those on this node whose token is due. */
    public List<SessionState> all(long pid) {
        return Stream.concat(
                        Stream.iterate(newest(pid), Objects::nonNull, session -> session.older),
                        tokenDueByPid.getOrDefault(pid, Set.of()).stream())
                .toList();
    }

    /** Every session that has not ended, oldest first. */
    public Stream<SessionState> stream() {
        return byId.values().stream().filter(session -> !session.ended);
    }

    /** The newest sessions of the players who follow a pid in unsigned order. */
    public List<SessionState> page(long afterPid, int limit) {
        return onlineInOrder.tailSet(afterPid, false).stream()
                .limit(limit)
                .map(newestByPid::get)
                .toList();
    }

    /** The players online on any node. */
    public int online() {
        return newestByPid.size();
    }

    public int localOnline() {
        return localOnline;
    }

    /** Says whether the session is subscribed now: not if it has ended, nor past the limit. */
    public boolean subscribe(SessionState session, String topic, int maxTopics) {
        if (session.topics == null) {
            session.topics = new HashSet<>();
        }
        if (session.ended || (session.topics.size() >= maxTopics && !session.topics.contains(topic))) {
            return false;
        }
        session.topics.add(topic);
        subscribers.computeIfAbsent(topic, unused -> new LinkedHashSet<>()).add(session);
        return true;
    }

    public void unsubscribe(SessionState session, String topic) {
        if (session.topics != null && session.topics.remove(topic)) {
            removeFrom(subscribers, topic, session);
        }
    }

    /** A live view of this node's subscribers. */
    Collection<SessionState> subscribers(String topic) {
        return subscribers.getOrDefault(topic, Set.of());
    }

    /** Everything that is held, in all tables together; 0 once every session has been removed. */
    public int tableSize() {
        return byId.size()
                + byClientId.size()
                + newestByPid.size()
                + onlineInOrder.size()
                + subscribers.size()
                + tokenDueByPid.size();
    }

    public void save(EnvelopeWriter out) {
        out.list(byId.values(), (o, session) -> session.save(o));
        out.list(
                subscribers.entrySet(),
                (o, topic) ->
                        o.text(topic.getKey()).list(topic.getValue(), (each, session) -> each.number(session.id())));
        // Which of a player's sessions is the newest depends on when each was admitted.
        out.list(newestByPid.values(), (o, newest) -> {
            for (SessionState session = newest; session != null; session = session.older) {
                o.number(session.id());
            }
            o.number(0);
        });
    }

    /** Fills an empty directory. */
    public void load(EnvelopeReader in) {
        in.forEach(() -> {
            SessionState session = SessionState.load(in);
            if (session.ended) {
                byId.put(session.id(), session);
            } else if (session.tokenDue) {
                addWithTokenDue(session);
            } else {
                index(session);
            }
        });
        in.forEach(() -> {
            String topic = in.text();
            in.forEach(() -> subscribe(Objects.requireNonNull(byId(in.number())), topic, Integer.MAX_VALUE));
        });
        in.forEach(() -> {
            SessionState session = Objects.requireNonNull(byId(in.number()));
            long pid = session.peer().pid();
            newestByPid.put(pid, session);
            onlineInOrder.add(pid);
            for (; session != null; session = session.older) {
                join(session, byId(in.number()));
            }
            localOnline += hasLocal(pid) ? 1 : 0;
        });
    }

    private void index(SessionState session) {
        byId.put(session.id(), session);
        byClientId.put(session.peer().clientId(), session);
    }

    private static <K> void removeFrom(Map<K, Set<SessionState>> table, K key, SessionState session) {
        table.computeIfPresent(key, (unused, set) -> set.remove(session) && set.isEmpty() ? null : set);
    }

    private boolean hasLocal(long pid) {
        SessionState session = newest(pid);
        while (session != null && !session.local()) {
            session = session.older;
        }
        return session != null;
    }

    /**
     * Another node's session may arrive late, and takes its place by its age. This front's own is always the newest.
     */
    private void link(SessionState session) {
        localOnline += session.local() && !hasLocal(session.peer().pid()) ? 1 : 0;
        SessionState newer = null;
        SessionState older = newest(session.peer().pid());
        while (!session.local() && older != null && older.openedAtMs() > session.openedAtMs()) {
            newer = older;
            older = older.older;
        }
        join(session, older);
        if (newer != null) {
            join(newer, session);
        } else {
            newestByPid.put(session.peer().pid(), session);
            onlineInOrder.add(session.peer().pid());
        }
    }

    private void unlink(SessionState session) {
        long pid = session.peer().pid();
        if (session.newer != null) {
            join(session.newer, session.older);
        } else if (session.older != null) {
            session.older.newer = null;
            newestByPid.put(pid, session.older);
        } else {
            newestByPid.remove(pid);
            onlineInOrder.remove(pid);
        }
        session.older = null;
        session.newer = null;
    }

    private static void join(SessionState newer, @Nullable SessionState older) {
        newer.older = older;
        if (older != null) {
            older.newer = newer;
        }
    }
}
