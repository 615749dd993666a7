package org.nexq.internal.rmc;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.nexq.model.DecodeException;
import org.nexq.model.Encoding;
import org.nexq.model.Game;
import org.nexq.model.NexReader;

/**
 * A view of one RMC message at a time. Parsing copies nothing, and a well-formed packed message allocates nothing: the
 * body is a range of the caller's array.
 */
public final class RmcMessage {
    public enum Kind {
        REQUEST,
        SUCCESS,
        ERROR
    }

    static final int REQUEST_FLAG = 0x80;
    static final int EXTENDED_PROTOCOL = 0x7F;
    static final int RESPONSE_FLAG = 0x8000;
    static final String RESPONSE_SUFFIX = "*";

    /** A reply repeats the request's names, so they must fit a String again however their bytes were decoded. */
    private static final int MAX_NAME_LENGTH = 255;

    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private final Encoding encoding;
    private final boolean verbose;

    private byte[] bytes = {};
    private int position;
    private int end;
    private Kind kind = Kind.ERROR;
    private int protocol;
    private int method;
    private int callId;
    private int errorCode;
    private String protocolName = "";
    private String methodName = "";

    public RmcMessage(Game game) {
        encoding = game.encoding();
        verbose = game.rmcFormat() == Game.RmcFormat.VERBOSE;
    }

    /** Whether clients never answer, or wait for an answer to, this protocol's calls. */
    public static boolean isOneWay(int protocol) {
        return protocol == 14 || protocol == 27 || protocol == 100;
    }

    /**
     * Returns a verbose method's name as {@code Protocol.Method}. Quazal sends {@code LoginProtocol} and
     * {@code LoginProtocol::Login_V1}, where a plugin may leave out either the prefix or the suffix.
     */
    public static String plainName(String protocol, String method) {
        String bareProtocol = protocol.endsWith("Protocol")
                ? protocol.substring(0, protocol.length() - "Protocol".length())
                : protocol;
        return bareProtocol + "." + method.substring(method.lastIndexOf(':') + 1);
    }

    /** Parses a whole message in the game's format. After false, the accessors mean nothing. */
    public boolean parse(byte[] bytes, int offset, int length) {

        Objects.checkFromIndexSize(offset, length, bytes.length);
        this.bytes = bytes;
        position = offset;
        end = offset + length;
        protocol = 0;
        method = 0;
        errorCode = 0;
        methodName = "";
        return length > 4 && int32() == length - 4 && (verbose ? parseVerbose() : parsePacked());
    }

    private boolean parsePacked() {
        int first = uint8();
        protocol = first & ~REQUEST_FLAG;
        if (protocol == EXTENDED_PROTOCOL) {
            if (bodyLength() < 2) {
                return false;
            }
            protocol = uint8() | uint8() << 8;
        }
        if ((first & REQUEST_FLAG) == 0) {
            return parseOutcome();
        }
        if (bodyLength() < 8) {
            return false;
        }
        kind = Kind.REQUEST;
        callId = int32();
        method = int32();
        return true;
    }

    private boolean parseOutcome() {
        if (bodyLength() < 9) {
            return false;
        }
        if (uint8() != 0) {
            kind = Kind.SUCCESS;
            callId = int32();
            method = int32() & ~RESPONSE_FLAG;
        } else {
            kind = Kind.ERROR;
            errorCode = int32();
            callId = int32();
        }
        return true;
    }

    private boolean parseVerbose() {
        NexReader in = new NexReader(bytes, position, bodyLength(), encoding);
        try {
            protocolName = in.string();
            kind = in.bool() ? Kind.REQUEST : in.bool() ? Kind.SUCCESS : Kind.ERROR;
            if (kind == Kind.ERROR) {
                errorCode = in.s32();
            }
            callId = in.s32();
            if (kind == Kind.REQUEST) {
                methodName = in.string();
                in.list(classVersion -> Map.entry(classVersion.string(), classVersion.u16()));
            } else if (kind == Kind.SUCCESS) {
                String name = in.string();
                methodName = name.endsWith(RESPONSE_SUFFIX) ? name.substring(0, name.length() - 1) : name;
            }
        } catch (DecodeException malformed) {
            return false;
        }
        position = end - in.remaining();
        return !protocolName.isEmpty()
                && protocolName.length() <= MAX_NAME_LENGTH
                && methodName.length() <= MAX_NAME_LENGTH;
    }

    private int uint8() {
        return bytes[position++] & 0xFF;
    }

    private int int32() {
        position += 4;
        return (int) INT.get(bytes, position - 4);
    }

    public Kind kind() {
        return kind;
    }

    /** 0 in a verbose message. */
    public int protocol() {
        return protocol;
    }

    /** 0 in a verbose message and in an error. */
    public int method() {
        return method;
    }

    public int callId() {
        return callId;
    }

    public int errorCode() {
        return errorCode;
    }

    /** Empty unless the message is verbose. */
    public String protocolName() {
        return protocolName;
    }

    /** As in {@code LoginProtocol::Login}, without a reply's asterisk. Empty unless the message is verbose. */
    public String methodName() {
        return methodName;
    }

    public byte[] array() {
        return bytes;
    }

    public int bodyOffset() {
        return position;
    }

    public int bodyLength() {
        return end - position;
    }

    /** Returns a copy of the body. */
    public byte[] body() {
        return Arrays.copyOfRange(bytes, position, end);
    }
}
