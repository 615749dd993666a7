package org.nexq.plugins.utility;

import java.security.SecureRandom;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.nexq.api.Call;
import org.nexq.api.Endpoint;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.store.Migration;
import org.nexq.api.store.Query;
import org.nexq.api.store.Sql;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;
import org.nexq.model.U16;
import org.nexq.model.U32;
import org.nexq.model.U64;

/**
 * A unique id without a password can be associated only by the player who acquired it. One with a password goes to
 * whoever shows that, which is how a save file moves to another account.
 */
@Protocol(
        id = 110,
        endpoints = {Endpoint.SECURE, Endpoint.HPP})
final class Utility {
    /** A player's ids are listed by falling precedence, so that the latest association comes first. */
    static final Migration SCHEMA = Migration.of(1, """
            CREATE TABLE utility_unique_ids (
                id ${id},
                password BIGINT NOT NULL,
                acquired_by BIGINT NOT NULL,
                associated_with BIGINT,
                precedence BIGINT
            );
            CREATE INDEX utility_unique_ids_acquired ON utility_unique_ids (acquired_by);
            CREATE INDEX utility_unique_ids_associated ON utility_unique_ids (associated_with, precedence);
            """);

    private static final long NO_PASSWORD = 0;

    private final UtilitySettings settings;
    private final SecureRandom random = new SecureRandom();

    Utility(UtilitySettings settings) {
        this.settings = settings;
    }

    @Method(1)
    @U64
    long acquireNexUniqueId(Call call) {
        return acquire(call, NO_PASSWORD).id();
    }

    @Method(2)
    UniqueIdInfo acquireNexUniqueIdWithPassword(Call call) {
        return acquire(call, random.nextLong(1, Long.MAX_VALUE));
    }

    @Method(3)
    void associateNexUniqueIdWithMyPrincipalId(Call call, UniqueIdInfo info) {
        associateNexUniqueIdsWithMyPrincipalId(call, List.of(info));
    }

    @Method(4)
    void associateNexUniqueIdsWithMyPrincipalId(Call call, @Max(1000) List<UniqueIdInfo> infos) {
        long pid = call.caller().pid();
        requireMayAssociate(call, infos);
        Sql sql = lockPlayer(call);
        long precedence = infos.size()
                + sql.query("SELECT max(precedence) FROM utility_unique_ids WHERE associated_with = ?", pid)
                        .first(Long.class)
                        .orElse(0L);
        sql.batch(
                "UPDATE utility_unique_ids SET associated_with = ?, precedence = ? WHERE id = ?",
                IntStream.range(0, infos.size())
                        .mapToObj(i -> List.of(pid, precedence - i, infos.get(i).id()))
                        .toList());
        requireWithinLimit(sql.query("SELECT count(*) FROM utility_unique_ids WHERE associated_with = ?", pid));
    }

    /** Answers with zeros if there is none. */
    @Method(5)
    UniqueIdInfo getAssociatedNexUniqueIdWithMyPrincipalId(Call call) {
        return associated(call).first(UniqueIdInfo.class).orElse(new UniqueIdInfo(0, NO_PASSWORD));
    }

    @Method(6)
    List<UniqueIdInfo> getAssociatedNexUniqueIdsWithMyPrincipalId(Call call) {
        return associated(call).list(UniqueIdInfo.class);
    }

    @Method(value = 7, nonBlocking = true)
    Map<@U16 Integer, Integer> getIntegerSettings(@U32 long index) {
        return settings.integers().getOrDefault(index, Map.of());
    }

    @Method(value = 8, nonBlocking = true)
    Map<@U16 Integer, String> getStringSettings(@U32 long index) {
        return settings.strings().getOrDefault(index, Map.of());
    }

    /** An id belongs to the player who last associated it, and until then to the one who acquired it. */
    static Map<Long, Long> ownersOf(Sql sql, Collection<Long> ids) {
        record Owner(long id, long pid) {}
        String select = "SELECT id, coalesce(associated_with, acquired_by) FROM utility_unique_ids WHERE id IN (?)";
        return sql.readOnly().query(select, ids).list(Owner.class).stream()
                .collect(Collectors.toMap(Owner::id, Owner::pid));
    }

    /** An id's password and first owner never change, so this needs no lock, and a wrong guess holds up no writer. */
    private static void requireMayAssociate(Call call, List<UniqueIdInfo> infos) {
        List<UniqueIdInfo> allowed = call.sql()
                .readOnly()
                .query(
                        "SELECT id, password FROM utility_unique_ids WHERE id IN (?) AND (password <> ? OR acquired_by = ?)",
                        infos.stream().map(UniqueIdInfo::id).toList(),
                        NO_PASSWORD,
                        call.caller().pid())
                .list(UniqueIdInfo.class);
        if (!Set.copyOf(allowed).containsAll(infos)) {
            throw new NexException(ResultCode.RENDEZVOUS_INVALID_UNIQUE_ID);
        }
    }

    private UniqueIdInfo acquire(Call call, long password) {
        long pid = call.caller().pid();
        Sql sql = lockPlayer(call);
        UniqueIdInfo info = sql.query(
                        "INSERT INTO utility_unique_ids (password, acquired_by) VALUES (?, ?) RETURNING id, password",
                        password,
                        pid)
                .one(UniqueIdInfo.class);
        requireWithinLimit(sql.query("SELECT count(*) FROM utility_unique_ids WHERE acquired_by = ?", pid));
        return info;
    }

    private static Query associated(Call call) {
        return call.sql()
                .readOnly()
                .query(
                        "SELECT id, password FROM utility_unique_ids WHERE associated_with = ? ORDER BY precedence DESC",
                        call.caller().pid());
    }

    private static Sql lockPlayer(Call call) {
        call.sql().lock("utility:" + call.caller().pid());
        return call.sql();
    }

    private void requireWithinLimit(Query count) {
        if (count.one(long.class) > settings.maxUniqueIds()) {
            throw new NexException(
                    ResultCode.RENDEZVOUS_LIMIT_EXCEEDED,
                    "a player has at most " + settings.maxUniqueIds() + " unique ids");
        }
    }
}
