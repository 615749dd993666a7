package org.nexq.plugins.matchmaking;

import java.util.List;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.store.Sql;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.Pid;
import org.nexq.model.ResultCode;

/** A player's own block list. It lasts until they change it, and keeps them and those on it out of each other's sessions. */
@Protocol(id = Protocols.EXTENSION, name = Protocols.EXTENSION_NAME)
final class BlockLists {
    @Method(24)
    List<@Pid Long> getMyBlockList(Call call) {
        return new BlockTable(call.sql().readOnly()).of(call.caller().pid());
    }

    @Method(25)
    void addToBlockList(Call call, @Max(Structures.MAX_IDS) List<@Pid Long> pids) {
        long pid = call.caller().pid();
        lock(call)
                .batch(
                        "INSERT INTO matchmaking_blocks VALUES (?, ?) ON CONFLICT DO NOTHING",
                        pids.stream()
                                .filter(other -> other != pid)
                                .map(other -> List.of(pid, other))
                                .toList());
        if (getMyBlockList(call).size() > Structures.MAX_IDS) {
            throw new NexException(
                    ResultCode.RENDEZVOUS_LIMIT_EXCEEDED,
                    "a block list has at most " + Structures.MAX_IDS + " players");
        }
    }

    @Method(26)
    void removeFromBlockList(Call call, @Max(Structures.MAX_IDS) List<@Pid Long> pids) {
        lock(call)
                .update(
                        "DELETE FROM matchmaking_blocks WHERE pid = ? AND blocked IN (?)",
                        call.caller().pid(),
                        pids);
    }

    @Method(27)
    void clearMyBlockList(Call call) {
        lock(call)
                .update(
                        "DELETE FROM matchmaking_blocks WHERE pid = ?",
                        call.caller().pid());
    }

    private static Sql lock(Call call) {
        call.sql().lock("matchmaking:blocks:" + call.caller().pid());
        return call.sql();
    }
}
