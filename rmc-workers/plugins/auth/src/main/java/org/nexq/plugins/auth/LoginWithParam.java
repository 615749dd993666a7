package org.nexq.plugins.auth;

import java.util.Optional;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Endpoint;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.AnyData;
import org.nexq.model.DateTime;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.Pid;
import org.nexq.model.Secret;
import org.nexq.model.StationUrl;
import org.nexq.model.U32;
import org.nexq.model.U8;

/** Method 6 from NEX 4. Its reply has no room for a result, so a refusal is an RMC error. */
@Protocol(id = TicketGranting.PROTOCOL, name = "TicketGranting", endpoints = Endpoint.AUTH)
final class LoginWithParam {
    /** Only cross-play titles send the last field, and only they expect the last one of the {@link Result}. */
    record Param(
            @U32 long platform,
            @Max(TicketGranting.MAX_NAME) String name,
            @Secret AnyData loginData,
            boolean ignoreVersionCheck,
            @U32 long nexVersion,
            @U32 long clientVersion,
            Optional<@U8 Integer> platformOfPid) {}

    record Result(
            @Pid long pid,
            @Secret byte[] ticket,
            StationUrl secureServer,
            DateTime currentUtcTime,
            String buildName,
            @Secret String sourceKey,
            Optional<@Pid Long> platformPid) {}

    private final Context context;
    private final Logins logins;
    private final String buildName;

    LoginWithParam(Context context, Logins logins, String buildName) {
        this.context = context;
        this.logins = logins;
        this.buildName = buildName;
    }

    @Method(6)
    public Result validateAndRequestTicketWithParam(Call call, Param param) {
        Grant grant = logins.withToken(call, param.name(), param.loginData());
        if (grant.result().isError()) {
            throw new NexException(grant.result());
        }
        return new Result(
                grant.pid(),
                grant.ticket(),
                context.tickets().secureServerUrl(),
                DateTime.of(context.clock().instant()),
                buildName,
                grant.sourceKey(),
                param.platformOfPid().map(platform -> grant.pid()));
    }
}
