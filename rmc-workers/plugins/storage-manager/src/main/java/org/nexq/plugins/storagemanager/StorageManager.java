package org.nexq.plugins.storagemanager;

import java.security.SecureRandom;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Endpoint;
import org.nexq.api.Method;
import org.nexq.api.PlayerData;
import org.nexq.api.Protocol;
import org.nexq.api.store.Migration;
import org.nexq.api.store.Sql;
import org.nexq.model.NexException;
import org.nexq.model.Pid;
import org.nexq.model.ResultCode;
import org.nexq.model.U32;
import org.nexq.model.U64;
import org.nexq.model.U8;

/**
 * A player has five slots for unique ids, and five more on each card. Any card is taken, since consoles keep those that
 * an earlier server issued.
 */
@Protocol(
        id = 110,
        endpoints = {Endpoint.SECURE, Endpoint.HPP})
record StorageManager(Context context, int maxCards) implements PlayerData {
    static final Migration SCHEMA = Migration.of(1, """
        CREATE TABLE storage_manager_ids (
            id ${id}, pid BIGINT NOT NULL, card BIGINT NOT NULL, slot INTEGER NOT NULL, UNIQUE (pid, card, slot));
        """);

    /** A unique id is its row's id plus this, which keeps it apart from the low ids that save files bring along. */
    private static final long FIRST_ID = 0x4000_0000L;

    private static final long NO_CARD = 0;
    private static final int SLOTS = 5;
    private static final SecureRandom RANDOM = new SecureRandom();

    record Slot(long uniqueId, @U64 long card, int slot) {}

    private record Owner(long uniqueId, long pid) {}

    @Method(1)
    Activation acquireNexUniqueId(Call call, @U8 int slot) {
        return activateWithCardId(call, slot, NO_CARD);
    }

    @Method(2)
    @Pid
    long nexUniqueIdToPrincipalId(@U32 long uniqueId) {
        return ownersOf(List.of(uniqueId)).values().stream()
                .findAny()
                .orElseThrow(() -> new NexException(ResultCode.RENDEZVOUS_INVALID_UNIQUE_ID));
    }

    /** No source gives the request, so it is ignored. */
    @Method(3)
    List<@U32 Long> getAssociatedNexUniqueIds(Call call) {
        return export(call.caller().pid()).stream().map(Slot::uniqueId).toList();
    }

    /** A card is stored once it is activated. */
    @Method(4)
    @U64
    long acquireCardId() {
        return RANDOM.nextLong(1, Long.MAX_VALUE);
    }

    @Method(5)
    Activation activateWithCardId(Call call, @U8 int slot, @U64 long card) {
        if (slot >= SLOTS) {
            throw new NexException(ResultCode.CORE_INVALID_ARGUMENT, "the slots are 0 to 4");
        }
        long pid = call.caller().pid();
        Sql sql = call.sql();
        sql.lock("storage-manager:" + pid);
        Optional<Long> known = sql.query(
                        "SELECT id FROM storage_manager_ids WHERE pid = ? AND card = ? AND slot = ?", pid, card, slot)
                .first(Long.class);
        if (known.isPresent()) {
            return new Activation(FIRST_ID + known.get(), false);
        }
        long id = sql.query(
                        "INSERT INTO storage_manager_ids (pid, card, slot) VALUES (?, ?, ?) RETURNING id",
                        pid,
                        card,
                        slot)
                .one(long.class);
        if (card != NO_CARD
                && sql.query(
                                        "SELECT count(DISTINCT card) FROM storage_manager_ids WHERE pid = ? AND card <> ?",
                                        pid,
                                        NO_CARD)
                                .one(long.class)
                        > maxCards) {
            throw new NexException(ResultCode.RENDEZVOUS_LIMIT_EXCEEDED, "a player has at most " + maxCards + " cards");
        }
        return new Activation(FIRST_ID + id, true);
    }

    Map<Long, Long> ownersOf(Collection<Long> uniqueIds) {
        return context
                .sql()
                .readOnly()
                .query(
                        "SELECT id + ?, pid FROM storage_manager_ids WHERE id IN (?)",
                        FIRST_ID,
                        uniqueIds.stream().map(id -> id - FIRST_ID).toList())
                .list(Owner.class)
                .stream()
                .collect(Collectors.toMap(Owner::uniqueId, Owner::pid));
    }

    @Override
    public List<Slot> export(long pid) {
        return context.sql()
                .readOnly()
                .query("SELECT id + ?, card, slot FROM storage_manager_ids WHERE pid = ? ORDER BY id", FIRST_ID, pid)
                .list(Slot.class);
    }

    @Override
    public boolean erase(long pid) {
        context.sql().update("DELETE FROM storage_manager_ids WHERE pid = ?", pid);
        return false;
    }
}
