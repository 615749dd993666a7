package org.nexq.internal.launcher.supervisor;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.launcher.process.Snapshot;
import org.nexq.internal.process.Failure;
import org.nexq.internal.status.FrontStatus;

/** The front of a candidate generation, until it serves or has been given up. */
final class StandbyFront {
    /** Beyond the calls' deadline, this covers the serving front's other waits and the loading of its state. */
    private static final Duration TAKEOVER_TIME = Duration.ofSeconds(40);

    final ChildProcess child;

    private final SupervisorContext context;
    private final Generation serving;
    private final Generation generation;
    private final FrontClient client;
    private @Nullable RestartPlan plan;
    private @Nullable Long takeoverDueNs;

    StandbyFront(SupervisorContext context, Generation serving, Generation generation, int connections) {
        this.context = context;
        this.serving = serving;
        this.generation = generation;
        client = new FrontClient(() -> context.state().standbySocket(generation.number()));
        child = SupervisedFront.start(context, generation, generation.number(), connections);
    }

    /** Empty until both fronts have said which handover they speak. */
    Optional<RestartPlan> plan() {
        if (plan == null && child.hasOpened()) {
            plan = client.handoverVersion()
                    .flatMap(next -> context.front()
                            .handoverVersion()
                            .map(own -> RestartPlan.between(serving, own, generation, next)))
                    .orElse(null);
        }
        return Optional.ofNullable(plan);
    }

    boolean hasPlan() {
        return plan != null;
    }

    Optional<FrontStatus> status() {
        return client.status();
    }

    void takeOver(RestartPlan agreed, List<String> keptPools, long nowNs) {
        takeoverDueNs = nowNs
                + serving.config().workers().callTimeout().plus(TAKEOVER_TIME).toNanos();
        client.tell(new ControlRequest.TakeOver(List.copyOf(agreed.dropped().keySet()), keptPools));
        client.disconnect();
    }

    /**
     * Whether it has been told to take over. It may then be serving at any moment, so only its own failure cancels the
     * restart.
     */
    boolean isTakingOver() {
        return takeoverDueNs != null;
    }

    /** Why it will never serve, if that is so. */
    Optional<Failure> failure(long nowNs) {
        if (child.hasEnded()) {
            return Optional.of(child.failure("The new front"));
        } else if (child.ranOutOfMemory()) {
            return Optional.of(Failure.runtime("The new front ran out of memory (see front.heap)."));
        } else if (takeoverDueNs != null && nowNs - takeoverDueNs > 0) {
            return Optional.of(Failure.runtime("The new front did not take over in time."));
        }
        return plan == null
                        && child.age(nowNs)
                                        .compareTo(generation.config().workers().startTimeout())
                                > 0
                ? Optional.of(Failure.runtime("The new front was not ready within workers.start-timeout."))
                : Optional.empty();
    }

    void dismiss(Duration grace, long nowNs) {
        client.disconnect();
        child.stop(grace, nowNs);
        Snapshot.delete(context.state().standbySocket(generation.number()));
    }
}
