package org.nexq.internal.launcher.trace;

import java.io.IOException;
import java.util.function.Consumer;
import org.nexq.internal.envelope.Entrance;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.process.Failure;
import org.nexq.internal.recording.CallFile;
import org.nexq.internal.recording.SavedCall;
import org.nexq.model.Encoding;

/** Writes one player's calls to a file, with their secrets emptied. */
final class Saver {
    private final Decoder decoder;
    private final CallFile file;
    private final long pid;
    private final Consumer<String> warnings;
    private long saved;

    Saver(Decoder decoder, CallFile file, long pid, Consumer<String> warnings) {
        this.decoder = decoder;
        this.file = file;
        this.pid = pid;
        this.warnings = warnings;
    }

    long saved() {
        return saved;
    }

    void add(Exchange exchange) {
        if (!(exchange.cause() instanceof Exchange.Call call)
                || call.peer().pid() != pid
                || call.peer().entrance() == Entrance.AUTH) {
            return;
        }
        byte[] parameters = decoder.withoutSecrets(call);
        Encoding encoding = decoder.encoding(call);
        if (parameters == null || encoding == null) {
            warnings.accept("A call to " + decoder.name(call) + " is not saved, since it might hold a secret.");
            return;
        }
        Peer peer = call.peer();
        try {
            file.add(new SavedCall(
                    exchange.time(),
                    pid,
                    peer.connection(),
                    peer.entrance(),
                    peer.minorVersion(),
                    call.protocol(),
                    call.method(),
                    decoder.name(call),
                    SavedCall.describe(encoding),
                    parameters,
                    exchange.outcome() instanceof Exchange.Failed failed
                            ? failed.error().name()
                            : null));
            saved++;
        } catch (IOException e) {
            throw Failure.runtime("Cannot save the calls", e);
        }
    }
}
