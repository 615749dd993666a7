package org.nexq.plugins.secure;

import java.util.HexFormat;
import java.util.List;
import org.nexq.api.Call;
import org.nexq.api.Caller;
import org.nexq.api.Context;
import org.nexq.api.Counter;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.Session;
import org.nexq.api.Setup;
import org.nexq.api.TokenValidator;
import org.nexq.model.AnyData;
import org.nexq.model.DecodeException;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.Pid;
import org.nexq.model.QBuffer;
import org.nexq.model.ResultCode;
import org.nexq.model.Secret;
import org.nexq.model.StationUrl;
import org.nexq.model.U32;

@Protocol(id = 11)
final class SecureConnection {

    private final Context context;
    private final Counter reports;
    private final Peers peers;
    private final int publicUrlType;

    SecureConnection(Setup setup, SecureSettings settings) {
        context = setup.context();
        reports = setup.counter("reports", "Reports sent by games.");
        peers = new Peers(setup, settings.openLookups());
        publicUrlType = settings.publicUrlType();
    }

    @Method(value = 1, nonBlocking = true)
    RegisterReply register(Call call, @Max(Stations.MAX_URLS) List<StationUrl> urls) {
        Caller caller = call.caller();
        List<StationUrl> registered = Stations.register(caller, urls, publicUrlType);
        call.sessions().setStationUrls(caller.connectionId(), registered);
        StationUrl publicUrl =
                registered.stream().filter(StationUrl::isPublic).findFirst().orElseThrow();
        return new RegisterReply(ResultCode.SUCCESS, caller.rvConnectionId(), publicUrl);
    }

    @Method(2)
    ConnectionDataReply requestConnectionData(Call call, @U32 long connectionId, @Pid long pid) {
        List<ConnectionData> data = peers.find(call, connectionId, pid).stream()
                .flatMap(found ->
                        found.stationUrls().stream().map(url -> new ConnectionData(url, found.rvConnectionId())))
                .toList();
        return new ConnectionDataReply(!data.isEmpty(), data);
    }

    @Method(value = 3, name = "RequestURLs")
    UrlsReply requestUrls(Call call, @U32 long connectionId, @Pid long pid) {
        List<StationUrl> urls =
                peers.find(call, connectionId, pid).map(Session::stationUrls).orElse(List.of());
        return new UrlsReply(!urls.isEmpty(), urls);
    }

    /** The Friends server sees its players' tokens here, and not at login. */
    @Method(4)
    RegisterReply registerEx(Call call, @Max(Stations.MAX_URLS) List<StationUrl> urls, @Secret AnyData loginData) {
        ResultCode verdict = context.hook(TokenValidator.class)
                .map(validator -> verdict(validator, loginData, call.caller().pid()))
                .orElse(ResultCode.SUCCESS);
        if (verdict.isError()) {
            call.sessions().disconnect(call.caller().connectionId());
            return new RegisterReply(verdict, 0, StationUrl.EMPTY);
        }
        return register(call, urls);
    }

    @Method(value = 5, nonBlocking = true)
    void testConnectivity() {}

    @Method(value = 6, name = "UpdateURLs", nonBlocking = true)
    void updateUrls(Call call, @Max(Stations.MAX_URLS) List<StationUrl> urls) {
        call.sessions()
                .setStationUrls(call.caller().connectionId(), Stations.register(call.caller(), urls, publicUrlType));
    }

    @Method(value = 7, name = "ReplaceURL")
    void replaceUrl(Call call, StationUrl target, StationUrl replacement) {
        Session session = call.session();
        call.sessions().setStationUrls(session.connectionId(), Stations.replace(session, target, replacement));
    }

    @Method(8)
    void sendReport(@U32 long reportId, @QBuffer byte[] data) {
        reports.increment();
        if (context.logger().isDebugEnabled()) {
            context.logger().debug("Report {}: {}", reportId, HexFormat.of().formatHex(data));
        }
    }

    private static ResultCode verdict(TokenValidator validator, AnyData loginData, long pid) {
        try {
            return validator.validate(loginData) == pid
                    ? ResultCode.SUCCESS
                    : ResultCode.AUTHENTICATION_PRINCIPAL_ID_UNMATCHED;
        } catch (NexException refusal) {
            return refusal.result();
        } catch (DecodeException malformed) {
            return ResultCode.AUTHENTICATION_TOKEN_PARSE_ERROR;
        }
    }
}
