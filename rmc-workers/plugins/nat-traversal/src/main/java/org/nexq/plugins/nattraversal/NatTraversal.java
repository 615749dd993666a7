package org.nexq.plugins.nattraversal;

import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.nexq.api.Attribute;
import org.nexq.api.Call;
import org.nexq.api.Caller;
import org.nexq.api.Counter;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.Push;
import org.nexq.api.Session;
import org.nexq.api.Sessions;
import org.nexq.api.Setup;
import org.nexq.model.DateTime;
import org.nexq.model.Inline;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;
import org.nexq.model.StationUrl;
import org.nexq.model.U16;
import org.nexq.model.U32;

@Protocol(id = NatTraversal.PROTOCOL, name = "NATTraversal")
final class NatTraversal {
    static final int PROTOCOL = 3;

    /** Two URLs for each player of the largest lobbies. */
    private static final int MAX_TARGETS = 128;

    /** Far more than a game asks for, and too few to fill another player's backlog. */
    private static final int REQUESTS_PER_TEN_SECONDS = 200;

    private static final Attribute<Asked> ASKED = Attribute.of("nat-traversal.asked", Asked.class);

    record Asked(long tenSeconds, int times) {}

    /** The one method of the protocol that the server calls on a client. */
    @Protocol(id = PROTOCOL, name = "NATTraversal")
    interface Client {
        @Method(2)
        void initiateProbe(StationUrl stationToProbe);
    }

    @Inline
    record RelayReply(
            int mode,
            DateTime now,
            String address,
            @U16 int port,
            int addressType,
            @U32 long gameServerId) {}

    private final Push<Client> clients;
    private final Clock clock;
    private final Relay relay;
    private final Counter probes;
    private final Counter successes;
    private final Counter failures;

    NatTraversal(Setup setup, Relay relay) {
        this.clients = setup.push(Client.class);
        this.clock = setup.context().clock();
        this.relay = relay;
        this.probes = setup.counter("probes", "Requests for a probe that were passed on to a player.");
        String help = "NAT traversals, by the result that the game reported.";
        this.successes = setup.counter("results", help, Map.of("result", "success"));
        this.failures = setup.counter("results", help, Map.of("result", "failure"));
    }

    @Method(1)
    public void requestProbeInitiation(Call call, @Max(MAX_TARGETS) List<StationUrl> targets) {
        StationUrl own = call.session().stationUrls().stream()
                .filter(StationUrl::isPublic)
                .findFirst()
                .orElseThrow(() -> new NexException(ResultCode.RENDEZVOUS_INVALID_OPERATION, "Register comes first"));
        requestProbeInitiationExt(call, targets, own);
    }

    /** A target who has left is passed over, as the game finds out by itself. */
    @Method(3)
    public void requestProbeInitiationExt(Call call, @Max(MAX_TARGETS) List<StationUrl> targets, StationUrl station) {
        countRequest(call);
        StationUrl own = withTrueIds(station, call.caller());
        targets.stream()
                .flatMap(target -> find(call.sessions(), target).stream())
                .map(Session::connectionId)
                .distinct()
                .forEach(connection -> {
                    clients.toConnection(connection).initiateProbe(own);
                    probes.increment();
                });
    }

    /** Some clients add a round-trip time, which is not kept. */
    @Method(value = 4, name = "ReportNATTraversalResult", nonBlocking = true)
    public void reportResult(@U32 long peer, boolean success) {
        (success ? successes : failures).increment();
    }

    @Method(value = 5, name = "ReportNATProperties")
    public void reportProperties(Call call, @U32 long mapping, @U32 long filtering, @U32 long roundTripMs) {
        List<StationUrl> urls = call.session().stationUrls().stream()
                .map(url -> url.isPublic() ? url : url.with("natm", mapping).with("natf", filtering))
                .toList();
        call.sessions().setStationUrls(call.caller().connectionId(), urls);
    }

    @Method(value = 6, nonBlocking = true)
    public RelayReply getRelaySignatureKey() {
        return new RelayReply(
                relay.relayMode(),
                DateTime.of(clock.instant()),
                relay.relayAddress(),
                relay.relayPort(),
                relay.relayAddressType(),
                relay.gameServerId());
    }

    @Method(value = 7, name = "ReportNATTraversalResultDetail", nonBlocking = true)
    public void reportResultDetail(@U32 long peer, boolean success, int detail, @U32 long roundTripMs) {
        reportResult(peer, success);
    }

    private void countRequest(Call call) {
        long now = clock.millis() / 10_000;
        int before = call.session()
                .get(ASKED)
                .filter(asked -> asked.tenSeconds() == now)
                .map(Asked::times)
                .orElse(0);
        if (before == REQUESTS_PER_TEN_SECONDS) {
            throw new NexException(ResultCode.RENDEZVOUS_LIMIT_EXCEEDED, "too many requests for probes");
        }
        call.sessions().set(call.caller().connectionId(), ASKED, new Asked(now, before + 1));
    }

    /** The RVCID of a connection that has ended may be another player's by now, which the PID gives away. */
    private static Optional<Session> find(Sessions sessions, StationUrl url) {
        long connection = url.number("RVCID").orElse(0);
        long pid = url.number("PID").orElse(0);
        if (connection == 0) {
            return sessions.byPid(pid);
        }
        return sessions.byRvConnection(connection).filter(found -> pid == 0 || found.pid() == pid);
    }

    /** Nobody may pass for another player. */
    private static StationUrl withTrueIds(StationUrl url, Caller caller) {
        StationUrl own = url.get("PID").isPresent() ? url.with("PID", caller.pid()) : url;
        return own.get("RVCID").isPresent() ? own.with("RVCID", caller.rvConnectionId()) : own;
    }
}
