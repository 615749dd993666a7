package org.nexq.plugins.referee;

import java.util.List;
import java.util.Set;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Gatherings;
import org.nexq.api.Method;
import org.nexq.api.Notifications;
import org.nexq.api.Protocol;
import org.nexq.api.Push;
import org.nexq.api.RateLimit;
import org.nexq.model.NexException;
import org.nexq.model.NotificationEvent;
import org.nexq.model.Pid;
import org.nexq.model.ResultCode;
import org.nexq.model.U64;

/** The methods for rounds. Only its participants may read or end one. */
@Protocol(id = RefereePlugin.PROTOCOL, name = "MatchmakeReferee", restartable = true)
record Rounds(Context context, RoundTable rounds, Push<Notifications> notifications, RateLimit starts) {
    private static final int STARTED = 116_000;

    @Method(1)
    @U64
    long startRound(Call call, Round.StartParam param) {
        if (param.pids().isEmpty()) {
            throw new NexException(ResultCode.CORE_INVALID_ARGUMENT, "a round needs players");
        }
        Set<Long> present = Set.copyOf(context.hook(Gatherings.class)
                .map(hook -> hook.participantsOf(param.gid()))
                .orElse(List.of()));
        if (!present.contains(call.caller().pid()) || !present.containsAll(param.pids())) {
            throw RefereePlugin.refusal("NotParticipatedGathering");
        }
        starts.acquire(call.caller());
        List<Long> pids = param.pids().stream().distinct().toList();
        long id = rounds.add(call.caller().pid(), param.gid(), param.category(), pids);
        NotificationEvent event = new NotificationEvent(call.caller().pid(), STARTED, id, 0, "");
        pids.forEach(pid -> notifications.toPid(pid).processNotificationEvent(event));
        return id;
    }

    @Method(2)
    Round.StartParam getStartRoundParam(Call call, @U64 long id) {
        Round round = getRound(call, id);
        return new Round.StartParam(round.category(), round.gid(), rounds.participants(id));
    }

    @Method(3)
    void endRound(Call call, Round.EndParam param) {
        RefereePlugin.lock(context);
        rounds.end(getRound(call, param.id()), call.caller().pid(), param.results());
    }

    @Method(4)
    void endRoundWithoutReport(Call call, @U64 long id) {
        endRound(call, new Round.EndParam(id, List.of()));
    }

    @Method(5)
    List<@Pid Long> getRoundParticipants(Call call, @U64 long id) {
        return getStartRoundParam(call, id).pids();
    }

    @Method(6)
    List<Round> getNotSummarizedRound(Call call) {
        return rounds.openOf(call.caller().pid());
    }

    @Method(7)
    Round getRound(Call call, @U64 long id) {
        Round round = rounds.find(id).orElseThrow(() -> RefereePlugin.refusal("RoundNotFound"));
        if (!rounds.participants(id).contains(call.caller().pid())) {
            throw RefereePlugin.refusal("NotParticipatedRound");
        }
        return round;
    }
}
