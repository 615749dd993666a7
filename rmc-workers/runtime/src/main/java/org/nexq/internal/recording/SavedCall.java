package org.nexq.internal.recording;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Endpoint;
import org.nexq.model.Encoding;

/**
 * A call as its player sent it. This is one line of a {@link CallFile}, key for key.
 *
 * @param name the method's name at the time, for readers
 * @param error the name of the result code that the call failed with
 * @param pid unsigned, in decimal
 * @param connection tells the player's connections apart
 * @param encoding what the parameters' bytes depend on, as {@link #describe} puts it
 * @param parameters in hex
 * @param ids the {@link ReplyIds} of its reply
 * @param closed the connections that had ended since the call before it
 */
public record SavedCall(
        String time,
        String name,
        @JsonSetter(nulls = Nulls.SET) @Nullable String error,
        String pid,
        @JsonFormat(shape = JsonFormat.Shape.STRING) long connection,
        Endpoint endpoint,
        int minorVersion,
        int protocol,
        int method,
        String encoding,
        String parameters,

        @JsonSetter(nulls = Nulls.AS_EMPTY) @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<String> ids,

        @JsonSetter(nulls = Nulls.AS_EMPTY) @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<String> closed) {
    public SavedCall {
        pid = Long.toUnsignedString(Long.parseUnsignedLong(pid));
        Stream.concat(ids.stream(), closed.stream()).forEach(Long::parseLong);
        parameters = HexFormat.of().formatHex(HexFormat.of().parseHex(parameters));
    }

    /** This text is part of the file's format. */
    public static String describe(Encoding encoding) {
        return "nex=" + encoding.version() + " pid=" + encoding.pidSize() + " string=" + encoding.stringLengthSize()
                + " headers=" + encoding.structureHeaders();
    }
}
