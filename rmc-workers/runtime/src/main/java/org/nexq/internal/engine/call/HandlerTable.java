package org.nexq.internal.engine.call;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Interceptor;
import org.nexq.internal.envelope.CallEnvelope;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.Operation;

/** The handlers that set-up has found. */
public interface HandlerTable {
    @Nullable
    ServedMethod route(int protocol, int method);

    /** Whether a call to this method needs a handler thread. */
    boolean mayBlock(@Nullable ServedMethod route, CallEnvelope call);

    List<Interceptor> interceptors();

    /** Whether a method runs beside others of its serial group, each in a partition. */
    boolean sharesGroup(ServedMethod route);

    /** Runs a plugin's listeners for an event, or its job, each once the guard has let it. */
    void deliver(String plugin, Event event, Guard guard) throws Exception;

    /** Runs an operator's command once the guard has let it, and returns its result. */
    JsonNode command(Operation.Command command, Guard guard) throws Exception;

    /** What comes before a listener, a job or a command. */
    interface Guard {
        /** Says whether a job runs on this node. */
        boolean claimJob(String name, Duration period);

        void enterGroup(@Nullable String serialGroup);
    }
}
