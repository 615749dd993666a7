package org.nexq.plugins.nattraversal;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.nexq.api.Call;
import org.nexq.api.Caller;
import org.nexq.api.Context;
import org.nexq.api.Counter;
import org.nexq.api.Friends;
import org.nexq.api.Gatherings;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.Push;
import org.nexq.api.RateLimit;
import org.nexq.api.Session;
import org.nexq.api.Setup;
import org.nexq.model.DateTime;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;
import org.nexq.model.StationUrl;
import org.nexq.model.U32;

@Protocol(id = NatTraversal.PROTOCOL, name = "NATTraversal")
final class NatTraversal {
    static final int PROTOCOL = 3;

    /** Two URLs for each player of the largest lobbies. */
    private static final int MAX_TARGETS = 128;

    /** In ten seconds, each target counted once a call. It bounds both pushes and guesses at connection ids. */
    private static final int TARGETS_PER_PERIOD = 200;

    /** The ids by which a URL names a connection. Either may be 0. */
    private record Target(long rvConnectionId, long pid) {
        static Target of(StationUrl url) {
            return new Target(url.number("RVCID").orElse(0), url.number("PID").orElse(0));
        }
    }

    /** The one method of the protocol that the server calls on a client. */
    @Protocol(id = PROTOCOL, name = "NATTraversal")
    interface Client {
        @Method(2)
        void initiateProbe(StationUrl stationToProbe);
    }

    private final Push<Client> clients;
    private final Context context;
    private final NatTraversalSettings settings;
    private final RateLimit targetLimit;
    private final Counter probes;
    private final Counter successes;
    private final Counter failures;

    NatTraversal(Setup setup, NatTraversalSettings settings) {
        this.clients = setup.push(Client.class);
        this.context = setup.context();
        this.settings = settings;
        this.targetLimit = setup.rateLimit("targets", TARGETS_PER_PERIOD, Duration.ofSeconds(10));
        this.probes = setup.counter("probes", "Requests for a probe that were passed on to a player.");
        String help = "NAT traversals, by the result that the game reported.";
        this.successes = setup.counter("results", help, Map.of("result", "success"));
        this.failures = setup.counter("results", help, Map.of("result", "failure"));
    }

    @Method(1)
    void requestProbeInitiation(Call call, @Max(MAX_TARGETS) List<StationUrl> targets) {
        StationUrl own = call.session().stationUrls().stream()
                .filter(StationUrl::isPublic)
                .findFirst()
                .orElseThrow(() -> new NexException(ResultCode.RENDEZVOUS_INVALID_OPERATION, "Register comes first"));
        requestProbeInitiationExt(call, targets, own);
    }

    /** A stranger is passed over like a target who has left, so that the caller cannot tell who is online. */
    @Method(3)
    void requestProbeInitiationExt(Call call, @Max(MAX_TARGETS) List<StationUrl> targets, StationUrl station) {
        List<Target> named = targets.stream().map(Target::of).distinct().toList();
        targetLimit.acquire(call.caller(), named.size());
        StationUrl own = withTrueIds(station, call.caller());
        named.stream()
                .flatMap(target -> find(call, target).stream())
                .map(Session::connectionId)
                .distinct()
                .forEach(connection -> {
                    clients.toConnection(connection).initiateProbe(own);
                    probes.increment();
                });
    }

    /** Some clients add a round-trip time, which is not kept. */
    @Method(value = 4, name = "ReportNATTraversalResult", nonBlocking = true)
    void reportResult(@U32 long peer, boolean success) {
        (success ? successes : failures).increment();
    }

    @Method(value = 5, name = "ReportNATProperties")
    void reportProperties(Call call, @U32 long mapping, @U32 long filtering, @U32 long roundTripMs) {
        List<StationUrl> urls = call.session().stationUrls().stream()
                .map(url -> url.isPublic() ? url : url.with("natm", mapping).with("natf", filtering))
                .toList();
        call.sessions().setStationUrls(call.caller().connectionId(), urls);
    }

    @Method(value = 6, nonBlocking = true)
    RelayReply getRelaySignatureKey() {
        return new RelayReply(
                settings.relayMode(),
                DateTime.of(context.clock().instant()),
                settings.relayAddress(),
                settings.relayPort(),
                settings.relayAddressType(),
                settings.gameServerId());
    }

    @Method(value = 7, name = "ReportNATTraversalResultDetail", nonBlocking = true)
    void reportResultDetail(@U32 long peer, boolean success, int detail, @U32 long roundTripMs) {
        reportResult(peer, success);
    }

    /**
     * A probe shows the target's address to the caller. An RVCID cannot be guessed, so a caller who has one was given
     * that address already. But the RVCID of a connection that has ended may be another player's by now, which the PID
     * gives away.
     */
    private Optional<Session> find(Call call, Target target) {
        if (target.rvConnectionId == 0) {
            return call.sessions()
                    .byPid(target.pid)
                    .filter(found -> mayReach(call.caller().pid(), found.pid()));
        }
        return call.sessions()
                .byRvConnection(target.rvConnectionId)
                .filter(found -> target.pid == 0 || found.pid() == target.pid);
    }

    /** It is the target's list of friends that counts, since anybody can add a name to their own. */
    private boolean mayReach(long caller, long target) {
        return settings.probeStrangers()
                || caller == target
                || context.hook(Gatherings.class)
                        .filter(gatherings -> gatherings.mayContact(caller, target))
                        .isPresent()
                || context.hook(Friends.class)
                        .filter(friends -> friends.friendsOf(target).contains(caller))
                        .isPresent();
    }

    /** Nobody may pass for another player. */
    private static StationUrl withTrueIds(StationUrl url, Caller caller) {
        StationUrl own = url.get("PID").isPresent() ? url.with("PID", caller.pid()) : url;
        return own.get("RVCID").isPresent() ? own.with("RVCID", caller.rvConnectionId()) : own;
    }
}
