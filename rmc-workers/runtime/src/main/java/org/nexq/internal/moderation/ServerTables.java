package org.nexq.internal.moderation;

import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.nexq.api.store.Sql;
import org.nexq.internal.config.HistoryConfig;
import org.nexq.internal.control.ControlProtocol;
import org.nexq.internal.engine.call.ErrorMapper;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.Operation;
import org.nexq.internal.envelope.ResultEnvelope;
import org.nexq.internal.envelope.ToWorker;
import org.nexq.internal.store.Store;
import org.nexq.internal.store.StoreAccess;
import org.nexq.internal.store.Transaction;
import org.nexq.model.ResultCode;

/**
 * Carries out the operations on the server's own tables, which are made when the first one writes. Safe for any thread.
 */
public final class ServerTables {
    private static final byte[] NOTHING = {};
    private static final byte[] MORE = {1};

    private final Store store;
    private final HistoryConfig config;
    private final Clock clock;
    private final ErrorMapper errors = new ErrorMapper();
    private final Map<String, Store> games = new ConcurrentHashMap<>();
    private volatile boolean migrated;

    public ServerTables(Store store, HistoryConfig config, Clock clock) {
        this.store = store;
        this.config = config;
        this.clock = clock;
    }

    public void run(ToWorker.Operate request, EnvelopeWriter result) {
        Operation operation = request.operation();
        String name = operation.getClass().getSimpleName();
        byte[] body;
        try {
            body = run(operation);
        } catch (RuntimeException e) {
            if (operation instanceof Operation.ReadAccess || operation instanceof Operation.WriteHistory) {
                // The front tries again every second, and the store's watch has logged an outage already.
                boolean outage = Store.isOutage(e);
                if (!outage) {
                    errors.ofEvent(name, e);
                }
                ResultCode error =
                        outage ? ResultCode.RENDEZVOUS_DATABASE_TEMPORARILY_UNAVAILABLE : ResultCode.CORE_EXCEPTION;
                ResultEnvelope.failure(result, request.slot(), request.sequence(), 0, 0, error.code(), "");
                return;
            }
            body = ControlProtocol.error(errors.ofCommand(name, e));
        }
        ResultEnvelope.beginSuccess(result, request.slot(), request.sequence(), 0, 0, List.of())
                .bytes(body);
    }

    /** Returns the body of the result. */
    public byte[] run(Operation operation) {
        if (operation instanceof Operation.ListOtherPlugins list) {
            return ControlProtocol.ok(
                    new StoreAccess(games.computeIfAbsent(list.game(), store::of)).pluginsBesides(list.known()));
        }
        if (!migrated) {
            byte[] answer = withoutTables(operation);
            if (answer != null && !store.hasTable("nexq_state")) {
                return answer;
            }
            store.migrate(ServerSchema.NAME, ServerSchema.STEPS);
            migrated = true;
        }
        try (Transaction transaction = store.transaction()) {
            byte[] body = run(operation, transaction, clock.instant().truncatedTo(ChronoUnit.MILLIS));
            transaction.commit();
            return body;
        }
    }

    private byte[] run(Operation operation, Sql sql, Instant now) {
        BanTable bans = new BanTable(sql, now);
        HistoryTable history = new HistoryTable(sql, config, now);
        if (operation instanceof Operation.Ban ban) {
            return ControlProtocol.ok(bans.ban(ban));
        } else if (operation instanceof Operation.Unban unban) {
            return ControlProtocol.ok(bans.unban(unban.game(), unban.pid()));
        } else if (operation instanceof Operation.SetMaintenance set) {
            return ControlProtocol.ok(bans.setMaintenance(set.game(), set.on()));
        } else if (operation instanceof Operation.WriteHistory write) {
            return history.write(write.entries()) ? MORE : NOTHING;
        } else if (operation instanceof Operation.EraseHistory erase) {
            return ControlProtocol.ok(history.erase(erase.game(), erase.pid()));
        } else if (operation instanceof Operation.ReadHistory read) {
            return ControlProtocol.ok(new HistoryTable(sql.readOnly(), config, now).read(read));
        }
        BanTable snapshot = new BanTable(sql.readOnly(), now);
        if (operation instanceof Operation.ListBans list) {
            return ControlProtocol.ok(snapshot.list(list.game(), list.pid()));
        }
        return snapshot.version() == ((Operation.ReadAccess) operation).knownVersion()
                ? NOTHING
                : new EnvelopeWriter().value(snapshot.read()).toByteArray();
    }

    /** The answer while there are no tables, or null if the operation needs them. */
    private static byte @Nullable [] withoutTables(Operation operation) {
        if (operation instanceof Operation.ListBans || operation instanceof Operation.ReadHistory) {
            return ControlProtocol.ok(List.of());
        }
        boolean idle = operation instanceof Operation.ReadAccess
                || (operation instanceof Operation.WriteHistory write
                        && write.entries().isEmpty());
        return idle ? NOTHING : null;
    }
}
