package org.nexq.internal.launcher.inspect.decode;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import org.jspecify.annotations.Nullable;

/** The calls of libpcap that read a file, and two of the C library, on which it depends. */
final class Libpcap {
    static final int ERROR_BUFFER_BYTES = 256;
    static final int PACKET = 1;
    static final int END = -2;

    static {
        Native.register(Libpcap.class, "pcap");
    }

    private Libpcap() {}

    static native @Nullable Pointer pcap_open_offline(String file, byte[] error);

    static native int pcap_datalink(Pointer capture);

    static native int pcap_next_ex(Pointer capture, Pointer header, Pointer data);

    static native String pcap_geterr(Pointer capture);

    static native Pointer pcap_file(Pointer capture);

    static native void pcap_close(Pointer capture);

    static native long ftell(Pointer file);

    static native int isatty(int descriptor);
}
