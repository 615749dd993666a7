package org.nexq.internal.front.transport.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.nexq.internal.prudp.Address;
import org.nexq.internal.status.ClientFailure;

class FailureSampleTest {
    @Test
    void aFloodFromManyAddressesNeitherGrowsTheSampleNorHidesAnotherKind() {
        FailureSample sample = new FailureSample("");
        sample.add(
                ClientFailure.Kind.LOGIN,
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 1),
                "Core::AccessDenied");
        byte[] bytes = new byte[FailureSample.MAX_BYTES];
        Address from = new Address();

        for (int i = 0; i < 200_000; i++) {
            sample.add(
                    ClientFailure.Kind.PACKET,
                    from.setIpv4(i, 1),
                    "BAD_SIGNATURE",
                    bytes,
                    0,
                    bytes.length,
                    new byte[0]);
            sample.add(ClientFailure.Kind.JUNK, from, "", bytes, 0, 0, new byte[0]);
        }

        List<ClientFailure> failures = sample.list();
        assertThat(failures)
                .filteredOn(each -> each.kind() == ClientFailure.Kind.PACKET)
                .hasSize(16);
        assertThat(failures)
                .filteredOn(each -> each.kind() == ClientFailure.Kind.JUNK)
                .singleElement()
                .extracting(ClientFailure::count)
                .isEqualTo(200_000L);
        assertThat(failures).extracting(ClientFailure::detail).contains("Core::AccessDenied");
    }

    @Test
    void aSenderWithManyFailuresReplacesItsOwnRows() {
        FailureSample sample = new FailureSample("");
        sample.add(ClientFailure.Kind.UNSERVED, new InetSocketAddress(InetAddress.getLoopbackAddress(), 1), "151:1");
        Address flooder = new Address().setIpv4(1, 1);

        for (int method = 0;
                sample.list().stream().noneMatch(each -> each.detail().matches("199:\\d{3,}"));
                method++) {
            sample.add(ClientFailure.Kind.UNSERVED, flooder, "199:" + method, new byte[0], 0, 0, new byte[0]);
        }

        assertThat(sample.list()).hasSize(16).extracting(ClientFailure::detail).contains("151:1");
    }
}
