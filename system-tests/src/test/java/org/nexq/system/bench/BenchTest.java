package org.nexq.system.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.nexq.internal.control.ControlProtocol;
import org.nexq.system.harness.RealServer;

@Execution(ExecutionMode.CONCURRENT)
class BenchTest {
    @Test
    @Tag("long")
    void measuresAllOfAServersProcessesThroughLossAndDelay() throws IOException {
        try (RealServer server = RealServer.builder().start()) {
            String options = "--json --connections=50 --size=3000 --loss=5 --delay=5ms --warm-up=1s --time=2s --pid="
                    + server.supervisor().pid() + " --port="
                    + server.authAddress().getPort();

            JsonNode report = ControlProtocol.MAPPER.readTree(
                    server.nexq("bench", options.split(" ")).succeeds().out());

            assertThat(report.get("problems")).isEmpty();
            assertThat(report.get("calls").asLong())
                    .isBetween(1L, report.get("total_calls").asLong());
            assertThat(report.get("packets_lost").asLong()).isPositive();
            assertThat(report.get("resends").asLong()).isPositive();
            assertThat(report.at("/latency_us/p50").asDouble()).isGreaterThan(10_000);
            assertThat(report.at("/server/cpu_seconds_by_pid").fieldNames())
                    .toIterable()
                    .contains(
                            Long.toString(server.frontPid()),
                            Long.toString(server.workerPids().get(0)));
        }
    }

    @Test
    void timesAPluginsOwnMethodForPlayersWhoLogIn() throws IOException {
        try (RealServer server = RealServer.builder().start()) {
            String[] arguments =
                    "method Diagnostics.Fill 10 --json --connections=3 --rate=50 --warm-up=0s --time=1s".split(" ");

            JsonNode report = ControlProtocol.MAPPER.readTree(
                    server.nexqWithConfig("bench", arguments).succeeds().out());

            assertThat(report.get("problems")).isEmpty();
            assertThat(report.get("total_calls").asLong()).isBetween(1L, 50L);
            assertThat(server.status().methods())
                    .filteredOn(method -> method.name().equals("Diagnostics.Fill"))
                    .singleElement()
                    .satisfies(method -> assertThat(method.calls())
                            .isEqualTo(report.get("total_calls").asLong()));
        }
    }
}
