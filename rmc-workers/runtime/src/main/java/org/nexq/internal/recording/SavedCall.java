package org.nexq.internal.recording;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.envelope.Entrance;
import org.nexq.model.Encoding;

/**
 * A call as its player sent it.
 *
 * @param connection tells the player's connections apart
 * @param name the method's name at the time, for readers
 * @param encoding what the parameters' bytes depend on, as {@link #describe} puts it
 * @param error the name of the result code that the call failed with
 */
public record SavedCall(
        Instant time,
        long pid,
        long connection,
        Entrance entrance,
        int minorVersion,
        int protocol,
        int method,
        String name,
        String encoding,
        byte[] parameters,
        @Nullable String error) {

    /** This text is part of the file's format. */
    public static String describe(Encoding encoding) {
        return "nex=" + encoding.version() + " pid=" + encoding.pidSize() + " string=" + encoding.stringLengthSize()
                + " headers=" + encoding.structureHeaders();
    }
}
