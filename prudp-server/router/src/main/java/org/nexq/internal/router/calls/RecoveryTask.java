package org.nexq.internal.router.calls;

import org.jspecify.annotations.Nullable;
import org.nexq.internal.envelope.CommitId;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.ToWorker;
import org.nexq.model.ResultCode;

/** Asks a worker whether a commit took effect, when the worker that made the commit never confirmed it. */
final class RecoveryTask extends WorkerTask {
    /** Lets the commit's slot be used again. */
    final Runnable releaseSlot;

    final CommitId commit;

    /** What the task ends with if it did not commit. */
    final ResultCode error;

    final long sinceNs;

    /** The task that waits to learn its outcome, if any. It keeps its connection's turn and its serial group. */
    @Nullable
    WorkerTask unconfirmed;

    long retryAtNs = Long.MAX_VALUE;

    RecoveryTask(
            WorkerPool pool,
            Runnable releaseSlot,
            CommitId commit,
            @Nullable WorkerTask unconfirmed,
            ResultCode error,
            long nowNs) {
        this.releaseSlot = releaseSlot;
        this.commit = commit;
        this.unconfirmed = unconfirmed;
        this.error = error;
        sinceNs = nowNs;
        target = new TaskTarget(pool.queues.get(commit.game()), null, true, new HandlerProfile());
        target.profile().usesStore = true;
    }

    @Override
    public String name() {
        return "the check of an unconfirmed commit";
    }

    @Override
    public void encode(EnvelopeWriter out, int slot, int game) {
        new ToWorker.Recover(slot, sequence(), new CommitId(commit.worker(), commit.slot(), commit.sequence(), game))
                .encode(out);
    }
}
