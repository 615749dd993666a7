package org.nexq.internal.front.control;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.envelope.AccessList;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.FrontQuery;
import org.nexq.internal.envelope.Operation;
import org.nexq.internal.envelope.QueryAnswer;
import org.nexq.internal.router.calls.CallDispatcher;
import org.nexq.internal.router.calls.OperationTask;
import org.nexq.internal.router.sessions.Admission;
import org.nexq.model.ResultCode;

/** This node's copy of the bans and the maintenance. Logins are checked against it, so they need no store. */
public final class AccessControl {
    private static final long RETRY_NS = TimeUnit.SECONDS.toNanos(1);

    /** In a cluster, the notice of a change is late while NATS is down. */
    private static final long CLUSTER_PERIOD_NS = TimeUnit.SECONDS.toNanos(5);

    /** The longest that logins wait for a copy that is known to be out of date. It is below a client's timeout. */
    private static final long MAX_LOGIN_WAIT_NS = TimeUnit.SECONDS.toNanos(2);

    private static final long NEVER = Long.MAX_VALUE;

    private record Key(String game, long pid) {}

    private final HistoryWriter history;
    private final boolean clustered;
    private final List<Runnable> logins = new ArrayList<>();
    private List<Runnable> afterNextRead = new ArrayList<>();
    private Map<Key, Long> expiryMs = Map.of();
    private Set<String> maintenance = Set.of();
    private long version;
    private boolean loaded;
    private boolean reading;
    private boolean stale = true;
    private long dueNs;
    private long loginsDueNs = NEVER;

    public AccessControl(HistoryWriter history, boolean clustered, long nowNs) {
        this.history = history;
        this.clustered = clustered;
        dueNs = nowNs;
    }

    public Admission of(GameConfig game) {
        return new Admission() {
            @Override
            public boolean isBanned(long pid) {
                return !expiryMs.isEmpty() && (holds(new Key("", pid)) || holds(new Key(game.storedName(), pid)));
            }

            @Override
            public void check(FrontQuery.Admit query, boolean online, Consumer<QueryAnswer> answer) {
                whenCurrent(() -> answer.accept(verdict(query, online)));
            }

            private QueryAnswer verdict(FrontQuery.Admit query, boolean online) {
                InetSocketAddress hppFrom = query.hppFrom();
                if (isBanned(query.pid())) {
                    return new QueryAnswer.Refused(ResultCode.RENDEZVOUS_ACCOUNT_DISABLED.code());
                } else if (inMaintenance(game) && !(online && hppFrom != null)) {
                    return new QueryAnswer.Refused(ResultCode.RENDEZVOUS_GAME_SERVER_MAINTENANCE.code());
                } else if (hppFrom != null) {
                    history.noteHpp(game, query.pid(), hppFrom);
                }
                return new QueryAnswer.Granted(true);
            }
        };
    }

    boolean inMaintenance(GameConfig game) {
        return maintenance.contains("") || maintenance.contains(game.storedName());
    }

    /** Reads the store again, and runs the action once that has succeeded or failed. */
    public void changed(Runnable then) {
        afterNextRead.add(then);
        stale = true;
        dueNs = System.nanoTime();
    }

    public long nextDeadlineNs() {
        return Math.min(reading ? NEVER : dueNs, loginsDueNs);
    }

    public void turn(List<HostedGame> games, long nowNs) {
        if (nowNs >= loginsDueNs) {
            stale = false;
            answerLogins();
        }
        CallDispatcher calls = games.get(0).router().calls();
        if (reading || (nowNs < dueNs && !stale)) {
            return;
        } else if (!calls.canOperate()) {
            dueNs = nowNs + RETRY_NS;
            return;
        }
        List<Runnable> waiting = afterNextRead;
        afterNextRead = new ArrayList<>();
        reading = true;
        calls.operate(
                new Operation.ReadAccess(version),
                outcome -> {
                    read(outcome, games);
                    waiting.forEach(Runnable::run);
                },
                nowNs);
    }

    /** Whether no login and no command waits for the store. */
    public boolean isQuiet() {
        return !reading && logins.isEmpty() && afterNextRead.isEmpty();
    }

    public void save(EnvelopeWriter out) {
        out.number(version).flag(loaded).flag(stale).list(maintenance, EnvelopeWriter::text);
        out.list(expiryMs.entrySet(), (o, ban) -> o.value(ban.getKey()).number(ban.getValue()));
    }

    public void load(EnvelopeReader in) {
        version = in.number();
        loaded = in.flag();
        stale = in.flag();
        maintenance = Set.copyOf(in.list(EnvelopeReader::text));
        expiryMs = new HashMap<>();
        in.forEach(() -> expiryMs.put(in.value(Key.class), in.number()));
    }

    private void read(OperationTask.Outcome outcome, List<HostedGame> games) {
        reading = false;
        byte[] body = outcome.body();
        if (body.length > 0) {
            apply(new EnvelopeReader().wrap(body, 0, body.length).value(AccessList.class), games);
        }
        loaded |= !outcome.result().isError();
        stale = !afterNextRead.isEmpty();
        if (!stale) {
            long nowNs = System.nanoTime();
            dueNs = outcome.result().isError() ? nowNs + RETRY_NS : clustered ? nowNs + CLUSTER_PERIOD_NS : NEVER;
            answerLogins();
        }
    }

    private void apply(AccessList list, List<HostedGame> games) {
        Map<Key, Long> fresh = new HashMap<>();
        for (AccessList.Ban ban : list.bans()) {
            Key key = new Key(ban.game(), ban.pid());
            fresh.put(key, ban.expiresMs());
            if (holds(key)) {
                continue;
            }
            for (HostedGame game : games) {
                boolean covered =
                        ban.game().isEmpty() || ban.game().equals(game.config().storedName());
                // A front honours no ticket from before its start, so at the first reading there are none to revoke.
                if (covered
                        && (loaded || !game.router().directory().all(ban.pid()).isEmpty())) {
                    game.kickPlayer(ban.pid());
                }
            }
        }
        expiryMs = fresh;
        maintenance = Set.copyOf(list.maintenance());
        version = list.version();
    }

    private boolean holds(Key key) {
        return expiryMs.getOrDefault(key, 0L) > System.currentTimeMillis();
    }

    private void whenCurrent(Runnable login) {
        if (stale) {
            logins.add(login);
            loginsDueNs = Math.min(loginsDueNs, System.nanoTime() + MAX_LOGIN_WAIT_NS);
        } else {
            login.run();
        }
    }

    private void answerLogins() {
        loginsDueNs = NEVER;
        logins.forEach(Runnable::run);
        logins.clear();
    }
}
