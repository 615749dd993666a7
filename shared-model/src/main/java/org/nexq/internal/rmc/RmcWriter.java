package org.nexq.internal.rmc;

import org.nexq.model.Game;
import org.nexq.model.NexWriter;

/**
 * Frames one RMC message at a time in an array that it reuses. The methods that take ids write the packed format, and
 * those that take names the verbose one.
 */
public final class RmcWriter {
    private static final int ERROR_FLAG = 0x80000000;

    private final NexWriter out;

    public RmcWriter(Game game) {
        out = new NexWriter(game.encoding());
    }

    public RmcWriter request(int protocol, int method, int callId, byte[] body, int offset, int length) {
        return end(
                begin(protocol, RmcMessage.REQUEST_FLAG).s32(callId).s32(method).raw(body, offset, length));
    }

    public RmcWriter success(int protocol, int method, int callId, byte[] body, int offset, int length) {
        return end(succeeded(begin(protocol, 0), method, callId).raw(body, offset, length));
    }

    public RmcWriter error(int protocol, int callId, int errorCode) {
        return end(failed(begin(protocol, 0), callId, errorCode));
    }

    /** The list of class versions is empty: every structure is at revision 0. */
    public RmcWriter request(String protocol, String method, int callId, byte[] body, int offset, int length) {
        return end(begin().string(protocol)
                .bool(true)
                .s32(callId)
                .string(method)
                .u32(0)
                .raw(body, offset, length));
    }

    public RmcWriter success(String protocol, String method, int callId, byte[] body, int offset, int length) {
        begin().string(protocol).bool(false).bool(true).s32(callId).string(method + RmcMessage.RESPONSE_SUFFIX);
        return end(out.raw(body, offset, length));
    }

    public RmcWriter error(String protocol, int callId, int errorCode) {
        return end(failed(begin().string(protocol).bool(false), callId, errorCode));
    }

    public RmcWriter hppSuccess(int method, int callId, byte[] body, int offset, int length) {
        return end(succeeded(begin(), method, callId).raw(body, offset, length));
    }

    public RmcWriter hppError(int callId, int errorCode) {
        return end(failed(begin(), callId, errorCode));
    }

    /** The message starts at index 0, and lasts until the next one is written. */
    public byte[] array() {
        return out.array();
    }

    public int length() {
        return out.size();
    }

    public byte[] toByteArray() {
        return out.toByteArray();
    }

    private NexWriter begin() {
        return out.reset(out.encoding()).u32(0);
    }

    private NexWriter begin(int protocol, int flag) {
        return protocol < RmcMessage.EXTENDED_PROTOCOL
                ? begin().u8(protocol | flag)
                : begin().u8(RmcMessage.EXTENDED_PROTOCOL | flag).u16(protocol);
    }

    private static NexWriter succeeded(NexWriter message, int method, int callId) {
        return message.bool(true).s32(callId).s32(method | RmcMessage.RESPONSE_FLAG);
    }

    private static NexWriter failed(NexWriter message, int callId, int errorCode) {
        return message.bool(false).s32(errorCode | ERROR_FLAG).s32(callId);
    }

    private RmcWriter end(NexWriter message) {
        RmcMessage.INT.set(message.array(), 0, message.size() - 4);
        return this;
    }
}
