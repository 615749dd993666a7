package org.nexq.internal.lane;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.MalformedEnvelopeException;
import org.nexq.internal.envelope.UnrunCall;
import org.nexq.internal.process.FileTrees;

/** Reads along in an {@link UnrunCallLog}, from its oldest record. */
public final class UnrunCallTail {
    private final Path directory;
    private int number;
    private int offset;

    public UnrunCallTail(Path lanes) {
        directory = UnrunCallLog.directoryIn(lanes);
    }

    /** Returns the calls that have been written since the last time. */
    public List<UnrunCall> poll() throws IOException {
        List<UnrunCall> calls = new ArrayList<>();
        for (Path file : FileTrees.numbered(directory)) {
            if (UnrunCallLog.numberOf(file) > number) {
                number = UnrunCallLog.numberOf(file);
                offset = 0;
            }
            if (UnrunCallLog.numberOf(file) == number) {
                read(file, calls);
            }
        }
        return calls;
    }

    private void read(Path file, List<UnrunCall> calls) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(offset);
            ByteBuffer rest = ByteBuffer.wrap(in.readAllBytes());
            while (rest.remaining() >= Integer.BYTES) {
                int length = rest.getInt();
                if (length <= 0 || length > rest.remaining()) {
                    return;
                }
                calls.add(new EnvelopeReader()
                        .wrap(rest.array(), rest.position(), length)
                        .value(UnrunCall.class));
                rest.position(rest.position() + length);
                offset += Integer.BYTES + length;
            }
        } catch (NoSuchFileException | MalformedEnvelopeException e) {
            // The front has just deleted the file, or a power cut has damaged its end.
        }
    }
}
