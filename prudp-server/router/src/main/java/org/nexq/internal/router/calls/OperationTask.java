package org.nexq.internal.router.calls;

import java.util.Arrays;
import java.util.function.Consumer;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.Operation;
import org.nexq.internal.envelope.ResultEnvelope;
import org.nexq.internal.envelope.ToWorker;
import org.nexq.model.ResultCode;

/** An {@link Operation} on its way to a worker. Like a call, it runs once at most, and does not wait for ever. */
public final class OperationTask extends WorkerTask {
    /** How an operation has ended. The body is empty unless the result is a success. */
    public record Outcome(ResultCode result, byte[] body) {}

    private final Operation operation;
    private final Consumer<Outcome> onEnded;

    OperationTask(Operation operation, TaskTarget target, Consumer<Outcome> onEnded) {
        this.operation = operation;
        this.target = target;
        this.onEnded = onEnded;
    }

    void succeed(ResultEnvelope result) {
        int from = result.bodyOffset();
        onEnded.accept(
                new Outcome(ResultCode.SUCCESS, Arrays.copyOfRange(result.array(), from, from + result.bodyLength())));
    }

    void fail(ResultCode error) {
        onEnded.accept(new Outcome(error, new byte[0]));
    }

    @Override
    public String name() {
        return operation instanceof Operation.Command command
                ? "the command " + command.name() + " of " + command.plugin()
                : "the operation " + operation.getClass().getSimpleName();
    }

    @Override
    public void encode(EnvelopeWriter out, int slot, int game) {
        new ToWorker.Operate(slot, sequence(), game, operation).encode(out);
    }
}
