package org.nexq.internal.launcher.inspect.decode;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.process.Failure;

/** A pcap or pcapng file, read one frame at a time. */
final class CaptureFile implements AutoCloseable {
    // Offsets in struct pcap_pkthdr, on a 64-bit system.
    private static final int SECONDS = 0;
    private static final int MICROSECONDS = 8;
    private static final int CAPTURED_LENGTH = 16;
    private static final int WIRE_LENGTH = 20;

    record Frame(Instant time, byte[] bytes, boolean shortened) {}

    private final Pointer capture;
    private final Memory header = new Memory(Native.POINTER_SIZE);
    private final Memory data = new Memory(Native.POINTER_SIZE);
    private long frames;
    private @Nullable String damage;

    private CaptureFile(Pointer capture) {
        this.capture = capture;
    }

    static CaptureFile open(Path file) {
        byte[] error = new byte[Libpcap.ERROR_BUFFER_BYTES];
        try {
            Pointer capture = Libpcap.pcap_open_offline(file.toAbsolutePath().toString(), error);
            if (capture == null) {
                throw Failure.usage("Cannot read " + file + " as a pcap or pcapng file: "
                        + Native.toString(error).replace(file.toAbsolutePath() + ": ", "") + ".");
            }
            return new CaptureFile(capture);
        } catch (UnsatisfiedLinkError e) {
            throw Failure.runtime(
                    "Reading a capture needs libpcap, which comes with tcpdump; on Debian, install libpcap0.8.");
        }
    }

    int linkType() {
        return Libpcap.pcap_datalink(capture);
    }

    /** The next frame, or null at the end of the file and where it is {@linkplain #damage damaged}. */
    @Nullable
    Frame next() {
        int result = Libpcap.pcap_next_ex(capture, header, data);
        if (result != Libpcap.PACKET) {
            damage = result == Libpcap.END ? null : Libpcap.pcap_geterr(capture);
            return null;
        }
        frames++;
        Pointer fields = header.getPointer(0);
        // The mask keeps a damaged time within what Instant holds.
        Instant time =
                Instant.ofEpochSecond(fields.getLong(SECONDS) & 0xFFFF_FFFFL, 1000L * fields.getInt(MICROSECONDS));
        return new Frame(
                time,
                data.getPointer(0).getByteArray(0, fields.getInt(CAPTURED_LENGTH)),
                fields.getInt(CAPTURED_LENGTH) < fields.getInt(WIRE_LENGTH));
    }

    long frames() {
        return frames;
    }

    long position() {
        return Libpcap.ftell(Libpcap.pcap_file(capture));
    }

    /** Why reading stopped early, in libpcap's words. */
    Optional<String> damage() {
        return Optional.ofNullable(damage);
    }

    @Override
    public void close() {
        Libpcap.pcap_close(capture);
    }
}
