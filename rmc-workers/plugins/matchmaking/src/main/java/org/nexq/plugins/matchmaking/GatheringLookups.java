package org.nexq.plugins.matchmaking;

import static org.nexq.plugins.matchmaking.Structures.MAX_IDS;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.store.Sql;
import org.nexq.model.AnyData;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.Pid;
import org.nexq.model.ResultCode;
import org.nexq.model.ResultRange;
import org.nexq.model.U32;

/** Reading a gathering by its id. Like all reads, these run outside the serial group. */
@Protocol(id = Protocols.MATCH_MAKING, name = Protocols.MATCH_MAKING_NAME, restartable = true)
record GatheringLookups(Hooks hooks) {
    @Method(value = 20, name = "FindByID")
    List<AnyData> findById(Call call, @Max(MAX_IDS) List<@U32 Long> gids) {
        VisibleLobbies viewer = VisibleLobbies.of(call, hooks);
        CommunityTable communities = new CommunityTable(viewer.sql);
        Map<Long, AnyData> found = new HashMap<>();
        viewer.byIds(gids).forEach(seen -> found.put(seen.lobby().id, AnyData.of(seen.detail())));
        communities
                .shownTo(call.caller().pid(), communities.findAll(gids))
                .forEach(community -> found.put(community.id(), AnyData.of(community)));
        return gids.stream().distinct().map(found::get).filter(Objects::nonNull).toList();
    }

    @Method(value = 21, name = "FindBySingleID")
    FindReply findBySingleId(Call call, @U32 long gid) {
        return findById(call, List.of(gid)).stream()
                .findAny()
                .map(gathering -> new FindReply(true, gathering))
                .orElseThrow(() -> new NexException(ResultCode.RENDEZVOUS_SESSION_VOID));
    }

    @Method(22)
    List<AnyData> findByOwner(Call call, @Pid long owner, ResultRange range) {
        VisibleLobbies viewer = VisibleLobbies.of(call, hooks);
        CommunityTable communities = new CommunityTable(viewer.sql);
        ResultPage page = ResultPage.of(range);
        ResultRange all = new ResultRange(0, ResultPage.MAX_SIZE);
        return Stream.concat(
                        viewer
                                .page(
                                        new Where().and("owner = ?", owner),
                                        "gid",
                                        ResultPage.of(all),
                                        VisibleLobbies.Route.LISTED)
                                .stream()
                                .map(VisibleLobbies.Seen::detail),
                        communities
                                .shownTo(call.caller().pid(), communities.page(CommunityTable.ownedBy(owner), all))
                                .stream())
                .skip(page.offset())
                .limit(page.size())
                .map(AnyData::of)
                .toList();
    }

    @Method(23)
    List<AnyData> findByParticipants(Call call, @Max(MAX_IDS) List<@Pid Long> pids) {
        VisibleLobbies viewer = VisibleLobbies.of(call, hooks);
        List<Long> gids =
                new SeatTable(viewer.sql).playedBy(pids).stream().map(Seat::gid).toList();
        return viewer.among(gids, VisibleLobbies.Route.LISTED).stream()
                .map(seen -> AnyData.of(seen.detail()))
                .toList();
    }

    @Method(29)
    Replies.State getState(Call call, @U32 long gid) {
        return new Replies.State(
                true, findBySingleId(call, gid).gathering().as(Gathering.class).state());
    }

    static void requireGathering(Sql sql, long gid) {
        if (new CommunityTable(sql).find(gid).isEmpty()) {
            new LobbyTable(sql).get(gid);
        }
    }
}
