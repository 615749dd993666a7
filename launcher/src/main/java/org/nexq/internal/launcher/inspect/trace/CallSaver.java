package org.nexq.internal.launcher.inspect.trace;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.nexq.api.Endpoint;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.process.Failure;
import org.nexq.internal.recording.CallFile;
import org.nexq.internal.recording.ReplyIds;
import org.nexq.internal.recording.SavedCall;
import org.nexq.model.Encoding;

/** Writes players' calls to a file, with their secrets emptied. */
final class CallSaver {
    private final Decoder decoder;
    private final CallFile file;
    private final List<Long> players;
    private final Set<Long> connections = new HashSet<>();
    private final List<String> closed = new ArrayList<>();
    private long saved;

    /** With no {@code players}, it saves those of all. */
    CallSaver(Decoder decoder, CallFile file, List<Long> players) {
        this.decoder = decoder;
        this.file = file;
        this.players = players;
    }

    long saved() {
        return saved;
    }

    void add(Exchange exchange) {
        if (exchange.cause() instanceof Exchange.PluginEvent event
                && event.event() instanceof Event.Closed end
                && connections.remove(end.entry().peer().connection())) {
            closed.add(Long.toString(end.entry().peer().connection()));
        } else if (exchange.cause() instanceof Exchange.Call call
                && call.peer().endpoint() != Endpoint.AUTH
                && exchange.workerPid() != null
                && (players.isEmpty() || players.contains(call.peer().pid()))) {
            save(exchange, call);
        }
    }

    private void save(Exchange exchange, Exchange.Call call) {
        byte[] parameters = decoder.withoutSecrets(call);
        Encoding encoding = decoder.encoding(call);
        if (parameters == null || encoding == null) {
            Output.warn("A call to " + decoder.name(call) + " is not saved, since it might hold a secret.");
            return;
        }
        Peer peer = call.peer();
        try {
            file.add(new SavedCall(
                    exchange.time().toString(),
                    decoder.name(call),
                    exchange.outcome() instanceof Exchange.Failed failed
                            ? failed.error().name()
                            : null,
                    Long.toUnsignedString(peer.pid()),
                    peer.connection(),
                    peer.endpoint(),
                    peer.minorVersion(),
                    call.protocol(),
                    call.method(),
                    SavedCall.describe(encoding),
                    HexFormat.of().formatHex(parameters),
                    idsIn(exchange),
                    List.copyOf(closed)));
        } catch (IOException e) {
            throw Failure.runtime("Cannot save the calls", e);
        }
        closed.clear();
        connections.add(peer.connection());
        saved++;
    }

    private List<String> idsIn(Exchange exchange) {
        return exchange.outcome() instanceof Exchange.Success success
                        && decoder.reply(exchange, success) instanceof Body.Reply reply
                ? ReplyIds.of(reply.type(), reply.value()).stream()
                        .map(Object::toString)
                        .toList()
                : List.of();
    }
}
