package org.nexq.plugins.rating;

import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Method;
import org.nexq.api.PlayerData;
import org.nexq.api.Protocol;
import org.nexq.api.store.Sql;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;
import org.nexq.model.U64;

/** No source names the first two methods. A token grants nothing, so none is kept. */
@Protocol(id = 118)
record Rating(Context context) implements PlayerData {
    private static final int MAX_BYTES = 1024;
    private static final int MAX_UNIQUE_IDS = 64;
    private static final int TOKEN_BYTES = 16;

    record CommonData(@U64 long uniqueId, byte[] data) {}

    @Method(value = 1, nonBlocking = true)
    SessionToken getSessionToken() {
        byte[] data = new byte[TOKEN_BYTES];
        ThreadLocalRandom.current().nextBytes(data);
        return new SessionToken(ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE), data);
    }

    @Method(value = 2, nonBlocking = true)
    void takeSessionToken(SessionToken token) {}

    @Method(7)
    void uploadCommonData(Call call, @Max(MAX_BYTES) byte[] data, @U64 long uniqueId) {
        long pid = call.caller().pid();
        Sql sql = call.sql();
        sql.lock("rating:" + pid);
        sql.update(
                "INSERT INTO rating_common_data VALUES (?, ?, ?) ON CONFLICT (pid, unique_id) DO UPDATE SET data = excluded.data",
                pid,
                uniqueId,
                data);
        if (sql.query("SELECT count(*) FROM rating_common_data WHERE pid = ?", pid)
                        .one(long.class)
                > MAX_UNIQUE_IDS) {
            throw new NexException(
                    ResultCode.RENDEZVOUS_LIMIT_EXCEEDED,
                    "a player has common data under at most " + MAX_UNIQUE_IDS + " unique ids");
        }
    }

    /** A player who has none gets no bytes. */
    @Method(8)
    byte[] getCommonData(Call call, @U64 long uniqueId) {
        return call.sql()
                .readOnly()
                .query(
                        "SELECT data FROM rating_common_data WHERE pid = ? AND unique_id = ?",
                        call.caller().pid(),
                        uniqueId)
                .first(byte[].class)
                .orElse(new byte[0]);
    }

    @Override
    public List<CommonData> export(long pid) {
        return context.sql()
                .readOnly()
                .query("SELECT unique_id, data FROM rating_common_data WHERE pid = ? ORDER BY unique_id", pid)
                .list(CommonData.class);
    }

    @Override
    public boolean erase(long pid) {
        context.sql().update("DELETE FROM rating_common_data WHERE pid = ?", pid);
        return false;
    }
}
