package org.nexq.internal.front.transport.net;

import io.netty.channel.Channel;
import io.netty.channel.unix.FileDescriptor;
import io.netty.channel.unix.UnixChannel;
import java.io.IOException;

/** The descriptors behind epoll's channels. */
public final class Descriptors {
    private Descriptors() {}

    public static int of(Channel channel) {
        return ((UnixChannel) channel).fd().intValue();
    }

    /** Lets go of a socket without telling its channel's handlers. The peer notices only if no other process has it. */
    public static void close(Channel channel) {
        close(((UnixChannel) channel).fd());
    }

    static void close(FileDescriptor descriptor) {
        try {
            descriptor.close();
        } catch (IOException e) {
            // The descriptor is released whatever close reports.
        }
    }
}
