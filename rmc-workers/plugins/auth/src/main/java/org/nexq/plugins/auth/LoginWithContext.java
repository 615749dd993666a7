package org.nexq.plugins.auth;

import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Endpoint;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.AnyData;
import org.nexq.model.Secret;

/** Method 6 up to NEX 3. */
@Protocol(id = TicketGranting.PROTOCOL, name = "TicketGranting", endpoints = Endpoint.AUTH)
final class LoginWithContext {

    private final Context context;
    private final Logins logins;

    LoginWithContext(Context context, Logins logins) {
        this.context = context;
        this.logins = logins;
    }

    @Method(6)
    LoginWithContextReply loginWithContext(Call call, @Secret AnyData loginData) {
        Grant grant = logins.withoutName(call, loginData);
        return new LoginWithContextReply(
                grant.result(), grant.pid(), grant.ticket(), RVConnectionData.of(grant, context));
    }
}
