package org.nexq.internal.front.transport;

import java.net.InetSocketAddress;
import java.util.Set;
import java.util.regex.Pattern;
import org.nexq.api.Endpoint;
import org.nexq.internal.rmc.RmcMessage;
import org.nexq.internal.router.calls.AddressRate;
import org.nexq.internal.router.calls.CallTask;

/**
 * Limits each address's logins, since one can cost a worker 65,000 rounds of MD5, and its other ticket-granting calls.
 */
final class LoginLimiter {
    private static final int TICKET_GRANTING = 10;

    /** A console asks for one ticket after its login, and may look a name or two up. */
    private static final int OTHER_CALLS_PER_LOGIN = 4;

    /** Login, LoginEx and the Switch's ValidateAndRequestTicketWithParam. */
    private static final Set<Integer> LOGIN_METHODS = Set.of(1, 2, 6);

    /** The same in verbose RMC, where a name finds its method in any letter case. */
    private static final Pattern LOGIN_NAMES = anyCase("login|ValidateAndRequestTicket");

    private static final Pattern TICKET_GRANTING_NAME = anyCase("TicketGranting(Protocol)?");

    private final AddressRate logins;
    private final AddressRate others;

    LoginLimiter(int perMinute, boolean exemptLoopback, long nowNs) {
        logins = new AddressRate(perMinute, exemptLoopback, nowNs);
        others = new AddressRate((long) perMinute * OTHER_CALLS_PER_LOGIN, exemptLoopback, nowNs);
    }

    /** Counts a request to the auth endpoint, and says whether it is within its address's rate. */
    boolean allow(RmcMessage request, InetSocketAddress address, long nowNs) {
        if (isLogin(request)) {
            return logins.allow(address.getAddress(), nowNs);
        }
        boolean grantsTickets = request.methodName().isEmpty()
                ? request.protocol() == TICKET_GRANTING
                : TICKET_GRANTING_NAME.matcher(request.protocolName()).matches();
        return !grantsTickets || others.allow(address.getAddress(), nowNs);
    }

    static boolean isLogin(RmcMessage request) {
        return isLogin(request.protocol(), request.method(), request.methodName());
    }

    static boolean isLogin(CallTask call) {
        return call.endpoint() == Endpoint.AUTH && isLogin(call.protocol(), call.method(), call.methodName());
    }

    private static boolean isLogin(int protocol, int method, String name) {
        return name.isEmpty()
                ? protocol == TICKET_GRANTING && LOGIN_METHODS.contains(method)
                : LOGIN_NAMES.matcher(name).find(name.lastIndexOf(':') + 1);
    }

    private static Pattern anyCase(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    }
}
