package org.nexq.testkit;

import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.envelope.Answer;
import org.nexq.internal.envelope.Audience;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.Effect.Assurance;
import org.nexq.internal.envelope.Entrance;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.envelope.Query;

/** What a front would do with connections, queries and effects. The events that come of it wait in a queue. */
final class MemoryFront {
    /** Beyond 32 bits, so that a plugin which stores an id too narrowly fails here too. */
    private static final long FIRST_CONNECTION = 1L << 40;

    private final Answer.Address secureServer;
    private final NavigableMap<Long, Line> lines = new TreeMap<>();
    private final NavigableMap<Long, Deque<Line>> byPid = new TreeMap<>(Long::compareUnsigned);
    private final Queue<Due> due = new ArrayDeque<>();
    private int connections;

    /**
     * An event to run.
     *
     * @param line the connection whose turn it takes, if any
     * @param plugin the one plugin that it is for, or null for all that listen
     */
    record Due(Event event, @Nullable Line line, @Nullable String plugin) {}

    MemoryFront(Answer.Address secureServer) {
        this.secureServer = secureServer;
    }

    synchronized Line connect(long pid, Entrance entrance, int minorVersion, InetSocketAddress address) {
        if (entrance == Entrance.HPP) {
            return new Line(new Peer(0, 0, pid, entrance, 0, address));
        }
        int number = ++connections;
        Line line = new Line(new Peer(
                FIRST_CONNECTION + number,
                number,
                entrance == Entrance.AUTH ? 0 : pid,
                entrance,
                minorVersion,
                address));
        lines.put(line.peer.connection(), line);
        if (entrance == Entrance.SECURE) {
            byPid.computeIfAbsent(pid, first -> new ArrayDeque<>()).add(line);
            due.add(new Due(new Event.Connected(line.peer), line, null));
        }
        return line;
    }

    synchronized void close(Line line, Event.Ending ending) {
        line.open = false;
        if (lines.remove(line.peer.connection(), line) && line.peer.entrance() == Entrance.SECURE) {
            byPid.computeIfPresent(line.peer.pid(), (pid, own) -> own.remove(line) && own.isEmpty() ? null : own);
            due.add(new Due(new Event.Closed(line.entry(), ending), line, null));
        }
    }

    synchronized void restart() {
        lines.values().forEach(line -> line.open = false);
        lines.clear();
        byPid.clear();
        due.clear();
        due.add(new Due(new Event.ConnectionsLost(FIRST_CONNECTION, FIRST_CONNECTION + connections), null, null));
    }

    synchronized @Nullable Due nextDue() {
        return due.poll();
    }

    synchronized List<Effect.Push> takeInbox(Line line) {
        List<Effect.Push> pushes = List.copyOf(line.inbox);
        line.inbox.clear();
        return pushes;
    }

    synchronized Answer answer(Query query) {
        if (query instanceof Query.ByConnection by) {
            return entries(Stream.ofNullable(lines.get(by.connection())));
        } else if (query instanceof Query.ByClientId by) {
            return entries(secure().filter(line -> line.peer.clientId() == by.clientId()));
        } else if (query instanceof Query.ByPids by) {
            return entries(by.pids().stream().flatMap(pid -> Stream.ofNullable(newest(pid))));
        } else if (query instanceof Query.CountOnline) {
            return new Answer.Count(byPid.size());
        } else if (query instanceof Query.ListOnline page) {
            return entries(byPid.tailMap(page.afterPid(), false).values().stream()
                    .map(Deque::getLast)
                    .limit(page.limit()));
        }
        return secureServer;
    }

    /** Applies an outbox in the front's order: writes first, then the rest. */
    synchronized void apply(List<Effect> effects) {
        for (Effect effect : effects) {
            if (effect instanceof Effect.Write write) {
                Line line = lines.get(write.connection());
                if (line != null) {
                    write(line, write);
                }
            }
        }
        for (Effect effect : effects) {
            if (effect instanceof Effect.Push push) {
                push(push);
            } else if (effect instanceof Effect.Disconnect disconnect) {
                Line line = lines.get(disconnect.connection());
                if (line != null) {
                    close(line, Event.Ending.KICKED);
                }
            }
        }
    }

    private static void write(Line line, Effect.Write write) {
        if (write instanceof Effect.SetStationUrls set) {
            line.stationUrls = set.urls();
        } else if (write instanceof Effect.SetAttribute set) {
            line.attributes.compute(set.key(), (key, old) -> set.value());
        } else if (write instanceof Effect.SetSubscribed set) {
            if (set.subscribed()) {
                line.topics.add(set.topic());
            } else {
                line.topics.remove(set.topic());
            }
        }
    }

    private void push(Effect.Push push) {
        if (push.audience() instanceof Audience.OneConnection one) {
            deliver(push, lines.get(one.connection()), one.connection(), 0);
        } else if (push.audience() instanceof Audience.Player player) {
            deliver(push, newest(player.pid()), 0, player.pid());
        } else if (push.audience() instanceof Audience.Topic topic) {
            lines.values().stream()
                    .filter(line -> line.topics.contains(topic.name()))
                    .forEach(line -> deliver(push, line, 0, 0));
        }
    }

    /** The ids say who was meant when nobody is there. */
    private void deliver(Effect.Push push, @Nullable Line line, long connection, long pid) {
        boolean arrives = line != null && (!line.lossy || push.assurance() == Assurance.RELIABLE);
        if (line != null && arrives) {
            line.inbox.add(push);
        }
        if (push.assurance() == Assurance.TRACKED) {
            Event verdict = line == null
                    ? new Event.Verdict(connection, pid, push.token(), false)
                    : new Event.Verdict(line.peer.connection(), line.peer.pid(), push.token(), arrives);
            due.add(new Due(verdict, line, push.plugin()));
        }
    }

    private Stream<Line> secure() {
        return lines.values().stream().filter(line -> line.peer.entrance() == Entrance.SECURE);
    }

    private @Nullable Line newest(long pid) {
        Deque<Line> own = byPid.get(pid);
        return own == null ? null : own.getLast();
    }

    private static Answer entries(Stream<Line> found) {
        return new Answer.Entries(found.map(Line::entry).toList());
    }
}
