package org.nexq.internal.front;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.nexq.internal.prudp.Address;
import org.nexq.internal.rmc.RmcMessage;

/** Counts each address's logins by the minute, since one can cost a worker 65,000 rounds of MD5. */
final class LoginLimiter {
    private static final int TICKET_GRANTING = 10;

    /** Login, LoginEx and the Switch's ValidateAndRequestTicketWithParam. */
    private static final Set<Integer> LOGIN_METHODS = Set.of(1, 2, 6);

    /** The same in verbose RMC, where a name finds its method in any letter case. */
    private static final Pattern LOGIN_NAMES =
            Pattern.compile("login|ValidateAndRequestTicket", Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);

    private static final long WINDOW_NS = TimeUnit.MINUTES.toNanos(1);
    private static final int MAX_ADDRESSES = 1 << 18;

    private final int perMinute;
    private final boolean exemptLoopback;
    private Map<Long, Integer> logins = new HashMap<>();
    private long windowStartNs;

    LoginLimiter(int perMinute, boolean exemptLoopback, long nowNs) {
        this.perMinute = perMinute;
        this.exemptLoopback = exemptLoopback;
        windowStartNs = nowNs;
    }

    static boolean isLogin(RmcMessage request) {
        String name = request.methodName();
        return name.isEmpty()
                ? request.protocol() == TICKET_GRANTING && LOGIN_METHODS.contains(request.method())
                : LOGIN_NAMES.matcher(name).find(name.lastIndexOf(':') + 1);
    }

    boolean allow(Address address, long nowNs) {
        if (exemptLoopback && address.isLoopback()) {
            return true;
        }
        if (nowNs - windowStartNs >= WINDOW_NS) {
            windowStartNs = nowNs;
            logins = new HashMap<>();
        }
        long key = address.subscriber();
        boolean room = logins.size() < MAX_ADDRESSES || logins.containsKey(key);
        return room && logins.merge(key, 1, Integer::sum) <= perMinute;
    }
}
