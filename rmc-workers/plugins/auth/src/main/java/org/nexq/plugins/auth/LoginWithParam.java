package org.nexq.plugins.auth;

import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Endpoint;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.DateTime;
import org.nexq.model.NexException;

/** Method 6 from NEX 4. Its reply has no room for a result, so a refusal is an RMC error. */
@Protocol(id = TicketGranting.PROTOCOL, name = "TicketGranting", endpoints = Endpoint.AUTH)
final class LoginWithParam {

    private final Context context;
    private final Logins logins;
    private final String buildName;

    LoginWithParam(Context context, Logins logins, String buildName) {
        this.context = context;
        this.logins = logins;
        this.buildName = buildName;
    }

    @Method(6)
    TicketResult validateAndRequestTicketWithParam(Call call, TicketParam param) {
        Grant grant = logins.withToken(call, param.name(), param.loginData());
        if (grant.result().isError()) {
            throw new NexException(grant.result());
        }
        return new TicketResult(
                grant.pid(),
                grant.ticket(),
                context.tickets().secureServerUrl(),
                DateTime.of(context.clock().instant()),
                buildName,
                grant.sourceKey(),
                param.platformOfPid().map(platform -> grant.pid()));
    }
}
