package org.nexq.internal.engine.call;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.nexq.api.Attribute;
import org.nexq.api.Session;
import org.nexq.api.Sessions;
import org.nexq.internal.envelope.DirectoryEntry;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.FrontQuery;
import org.nexq.internal.envelope.QueryAnswer;
import org.nexq.model.StationUrl;

/** The session directory as plugins see it: look-ups are queries to the front, and writes go to the outbox. */
final class SessionsClient implements Sessions {
    private final PluginServices services;

    SessionsClient(PluginServices services) {
        this.services = services;
    }

    @Override
    public long count() {
        return services.ask(new FrontQuery.CountOnline(), QueryAnswer.Count.class)
                .count();
    }

    @Override
    public Optional<Session> byPid(long pid) {
        return findOne(new FrontQuery.ByPids(List.of(pid)));
    }

    @Override
    public List<Session> byPids(Collection<Long> pids) {
        List<Long> all = List.copyOf(pids);
        List<Session> found = new ArrayList<>();
        for (int from = 0; from < all.size(); from += FrontQuery.MAX_PIDS) {
            found.addAll(find(
                    new FrontQuery.ByPids(all.subList(from, Math.min(all.size(), from + FrontQuery.MAX_PIDS)))));
        }
        return List.copyOf(found);
    }

    @Override
    public Optional<Session> byConnection(long connectionId) {
        return findOne(new FrontQuery.ByConnection(connectionId));
    }

    @Override
    public Optional<Session> byRvConnection(long rvConnectionId) {
        return rvConnectionId >>> Integer.SIZE == 0
                ? findOne(new FrontQuery.ByClientId((int) rvConnectionId))
                : Optional.empty();
    }

    @Override
    public List<Session> list(long afterPid, int limit) {
        if (limit < 1 || limit > FrontQuery.MAX_PIDS) {
            throw new IllegalArgumentException(
                    "A page holds 1 to " + FrontQuery.MAX_PIDS + " sessions, not " + limit + ".");
        }
        return find(new FrontQuery.ListOnline(afterPid, limit));
    }

    @Override
    public void setStationUrls(long connectionId, List<StationUrl> urls) {
        List<String> texts = urls.stream().map(StationUrl::toString).toList();
        // One that has grown too long must fail its writer, not everyone who looks it up.
        texts.forEach(StationUrl::parse);
        write(
                new Effect.SetStationUrls(connectionId, texts),
                texts.stream().mapToInt(String::length).sum());
    }

    @Override
    public <T> void set(long connectionId, Attribute<T> attribute, T value) {
        byte[] bytes = services.attributes().encode(attribute, Objects.requireNonNull(value));
        write(
                new Effect.SetAttribute(connectionId, attribute.name(), bytes),
                attribute.name().length() + bytes.length);
    }

    @Override
    public void remove(long connectionId, Attribute<?> attribute) {
        write(
                new Effect.SetAttribute(connectionId, attribute.name(), null),
                attribute.name().length());
    }

    @Override
    public void subscribe(long connectionId, String topic) {
        write(new Effect.SetSubscribed(connectionId, topic, true), topic.length());
    }

    @Override
    public void unsubscribe(long connectionId, String topic) {
        write(new Effect.SetSubscribed(connectionId, topic, false), topic.length());
    }

    @Override
    public void disconnect(long connectionId) {
        services.emit(new Effect.Disconnect(connectionId, !TokenGate.isServingLogin()), 0);
    }

    private void write(Effect.Write write, int bytes) {
        int limit = services.environment().config().limits().sessionBytes();
        OverflowException.check("A directory write", bytes, "limits.session-bytes", limit);
        services.emit(write, bytes);
    }

    private Optional<Session> findOne(FrontQuery query) {
        List<Session> found = find(query);
        return found.isEmpty() ? Optional.empty() : Optional.of(found.get(0));
    }

    private List<Session> find(FrontQuery query) {
        List<DirectoryEntry> entries =
                services.ask(query, QueryAnswer.Entries.class).entries();
        HandlerScope scope = HandlerScope.current();
        List<Session> sessions = new ArrayList<>(entries.size());
        for (DirectoryEntry entry : entries) {
            DirectoryEntry seen = entry;
            if (scope != null) {
                for (Effect.Write write : scope.writesTo(entry.peer().connection())) {
                    seen = after(seen, write);
                }
            }
            sessions.add(ApiViews.session(seen, services.attributes()));
        }
        return List.copyOf(sessions);
    }

    /** What an entry will be once the front has applied a write. */
    private static DirectoryEntry after(DirectoryEntry entry, Effect.Write write) {
        if (write instanceof Effect.SetStationUrls urls) {
            return new DirectoryEntry(entry.peer(), urls.urls(), entry.attributes());
        } else if (write instanceof Effect.SetAttribute attribute) {
            Map<String, byte[]> attributes = new HashMap<>(entry.attributes());
            attributes.compute(attribute.key(), (key, old) -> attribute.value());
            return new DirectoryEntry(entry.peer(), entry.stationUrls(), attributes);
        }
        return entry;
    }
}
