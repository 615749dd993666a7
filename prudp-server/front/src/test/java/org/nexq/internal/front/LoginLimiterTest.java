package org.nexq.internal.front;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class LoginLimiterTest {
    private final LoginLimiter limiter = new LoginLimiter(2, true, 0);

    private List<Boolean> logIn(long second, String... addresses) throws UnknownHostException {
        List<Boolean> allowed = new ArrayList<>();
        for (String address : addresses) {
            allowed.add(limiter.allow(InetAddress.getByName(address), TimeUnit.SECONDS.toNanos(second)));
        }
        return allowed;
    }

    @Test
    void eachAddressHasItsOwnAllowanceForAMinute() throws UnknownHostException {
        assertThat(logIn(0, "192.0.2.1", "192.0.2.1", "192.0.2.1", "192.0.2.2"))
                .containsExactly(true, true, false, true);
        assertThat(logIn(59, "192.0.2.1")).containsExactly(false);
        assertThat(logIn(60, "192.0.2.1")).containsExactly(true);
    }

    @Test
    void anIpv6NetworkCountsAsOneAddressAndLoopbackAsNone() throws UnknownHostException {
        assertThat(logIn(0, "2001:db8::1", "2001:db8::2", "2001:db8::3", "2001:db8:0:1::1"))
                .containsExactly(true, true, false, true);
        assertThat(logIn(0, "127.0.0.1", "127.0.0.1", "127.0.0.1")).containsOnly(true);
    }
}
