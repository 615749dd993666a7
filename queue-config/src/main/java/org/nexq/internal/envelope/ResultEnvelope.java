package org.nexq.internal.envelope;

import java.util.List;

/** How a call or an event ended, with its whole outbox, read in place like a {@link CallEnvelope}. */
public final class ResultEnvelope {
    /** Starts the cause of a call whose parameters did not decode. */
    public static final String UNDECODABLE = "the request did not decode: ";

    private static final int SUCCESS = 0;
    private static final int ERROR_BIT = 0x80000000;

    private byte[] array = new byte[0];
    private int slot;
    private long sequence;
    private long laneDelayNs;
    private long storeNs;
    private int error;
    private String cause = "";
    private List<Effect> effects = List.of();
    private int bodyOffset;
    private int bodyLength;

    /**
     * Writes a success up to its body, which follows by {@link EnvelopeWriter#bytes(byte[], int, int)} and is empty
     * for an event or a one-way method.
     *
     * @param laneDelayNs from the timestamp of the request's batch until its handler started
     * @param storeNs for how long the handler held the store: 0 only if it did not try to use it
     */
    public static EnvelopeWriter beginSuccess(
            EnvelopeWriter out, int slot, long sequence, long laneDelayNs, long storeNs, List<Effect> effects) {
        begin(out, slot, sequence, laneDelayNs, storeNs, SUCCESS);
        return effects.isEmpty() ? out.number(0) : out.list(effects, EnvelopeWriter::value);
    }

    /**
     * Writes a failure, which has no outbox.
     *
     * @param error the RMC result code
     * @param cause for operators, such as the exception that the handler threw; empty for an error that it chose
     */
    public static EnvelopeWriter failure(
            EnvelopeWriter out, int slot, long sequence, long laneDelayNs, long storeNs, int error, String cause) {
        return begin(out, slot, sequence, laneDelayNs, storeNs, error | ERROR_BIT)
                .text(cause);
    }

    private static EnvelopeWriter begin(
            EnvelopeWriter out, int slot, long sequence, long laneDelayNs, long storeNs, int error) {
        out.reset().value(EnvelopeKind.RESULT).integer(slot).number(sequence);
        return out.number(Math.max(0, laneDelayNs)).number(storeNs).integer(error);
    }

    /** Reads what follows the {@link EnvelopeKind}. */
    public ResultEnvelope read(EnvelopeReader in) {
        array = in.array();
        slot = in.upTo(Integer.MAX_VALUE);
        sequence = in.number();
        laneDelayNs = in.number();
        storeNs = in.number();
        error = in.integer();
        cause = failed() ? in.text() : "";
        effects = failed() ? List.of() : in.list(item -> item.value(Effect.class));
        bodyLength = failed() ? 0 : in.length();
        bodyOffset = in.skip(bodyLength);
        return this;
    }

    public int slot() {
        return slot;
    }

    public long sequence() {
        return sequence;
    }

    public long laneDelayNs() {
        return laneDelayNs;
    }

    public long storeNs() {
        return storeNs;
    }

    public boolean failed() {
        return error != SUCCESS;
    }

    public int error() {
        return error;
    }

    public String cause() {
        return cause;
    }

    public List<Effect> effects() {
        return effects;
    }

    public byte[] array() {
        return array;
    }

    public int bodyOffset() {
        return bodyOffset;
    }

    public int bodyLength() {
        return bodyLength;
    }
}
