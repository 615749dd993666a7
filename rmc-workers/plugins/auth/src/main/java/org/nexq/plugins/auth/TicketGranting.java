package org.nexq.plugins.auth;

import java.time.Duration;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Endpoint;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.RateLimit;
import org.nexq.api.Setup;
import org.nexq.model.AnyData;
import org.nexq.model.Max;
import org.nexq.model.NexReader;
import org.nexq.model.Pid;
import org.nexq.model.Raw;
import org.nexq.model.Secret;

/** The methods that every NEX version has. A refusal is a successful reply whose result is an error. */
@Protocol(id = TicketGranting.PROTOCOL, endpoints = Endpoint.AUTH)
final class TicketGranting {
    static final int PROTOCOL = 10;
    static final int MAX_NAME = 256;

    /** A game looks up a name or two at login, if any. */
    private static final int LOOKUPS_PER_MINUTE = 30;

    private final Context context;
    private final Logins logins;
    private final Principals principals;
    private final String buildName;
    private final RateLimit lookups;

    TicketGranting(Setup setup, Logins logins, Principals principals, String buildName) {
        this.context = setup.context();
        this.logins = logins;
        this.principals = principals;
        this.buildName = buildName;
        this.lookups = setup.rateLimit("lookups", LOOKUPS_PER_MINUTE, Duration.ofMinutes(1));
    }

    @Method(1)
    LoginReply login(Call call, @Max(MAX_NAME) String name) {
        return reply(logins.withoutToken(call, name));
    }

    @Method(2)
    LoginExReply loginEx(Call call, @Max(MAX_NAME) String name, @Secret AnyData loginData) {
        Grant grant = logins.withToken(call, name, loginData);
        return new LoginExReply(reply(grant), grant.sourceKey());
    }

    @Method(3)
    TicketReply requestTicket(Call call, @Raw byte[] body) {
        NexReader request = new NexReader(body, call.encoding());
        // Cross-play titles put their platform first, which only the length gives away.
        if (request.remaining() == 1 + 2 * request.encoding().pidSize()) {
            request.u8();
        }
        Grant grant = logins.again(call, request.pid(), request.pid());
        return new TicketReply(grant.result(), grant.ticket(), grant.sourceKey());
    }

    @Method(value = 4, name = "GetPID")
    @Pid
    long getPid(Call call, @Max(MAX_NAME) String name) {
        lookups.acquire(call.caller());
        return principals.pidOf(name).orElse(0L);
    }

    @Method(5)
    String getName(Call call, @Pid long pid) {
        lookups.acquire(call.caller());
        return principals.nameOf(pid).orElse("");
    }

    private LoginReply reply(Grant grant) {
        String name = grant.result().isError() ? "" : buildName;
        return new LoginReply(grant.result(), grant.pid(), grant.ticket(), RVConnectionData.of(grant, context), name);
    }
}
