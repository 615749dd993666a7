package org.nexq.plugins.matchmaking;

import static org.nexq.plugins.matchmaking.Structures.MAX_IDS;

import java.util.List;
import java.util.Map;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.DateTime;
import org.nexq.model.Max;
import org.nexq.model.Pid;
import org.nexq.model.ResultRange;
import org.nexq.model.U32;

/** Finding communities. */
@Protocol(id = Protocols.EXTENSION, name = Protocols.EXTENSION_NAME)
record CommunityLookups(Context context) {
    @Method(20)
    List<PersistentGathering> findCommunityByGatheringId(Call call, @Max(MAX_IDS) List<@U32 Long> gids) {
        return shown(call, table(call).findAll(gids));
    }

    @Method(21)
    List<PersistentGathering> findOfficialCommunity(Call call, boolean availableOnly, ResultRange range) {
        Where where = new Where().and("official");
        if (availableOnly) {
            where.and(
                    "? BETWEEN first_day AND last_day",
                    DateTime.of(context.clock().instant()));
        }
        return shown(call, table(call).page(where, range));
    }

    @Method(22)
    List<PersistentGathering> findCommunityByParticipant(Call call, @Pid long pid, ResultRange range) {
        return shown(call, table(call).page(CommunityTable.joinedBy(pid), range));
    }

    @Method(32)
    List<SimpleCommunity> getSimpleCommunity(Call call, @Max(MAX_IDS) List<@U32 Long> gids) {
        Map<Long, Long> sessions = table(call).sessionCounts(gids);
        return table(call).findAll(gids).stream()
                .map(community -> new SimpleCommunity(community.id(), sessions.getOrDefault(community.id(), 0L)))
                .toList();
    }

    private static CommunityTable table(Call call) {
        return new CommunityTable(call.sql().readOnly());
    }

    private static List<PersistentGathering> shown(Call call, List<PersistentGathering> communities) {
        return table(call).shownTo(call.caller().pid(), communities);
    }
}
