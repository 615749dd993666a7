package org.nexq.internal.envelope;

import org.jspecify.annotations.Nullable;
import org.nexq.api.Endpoint;

/**
 * A call on its way to a worker, read in place: the view is valid as long as the bytes that it was read from.
 *
 * <p>The worker claims {@link #slot} with {@link #sequence} in the control page before it runs the handler. If that
 * fails, the front has taken the call back and the worker sends nothing. Otherwise it sends exactly one {@link
 * ResultEnvelope}, for a one-way method too.
 */
public final class CallEnvelope {
    private static final int NO_PROOF = 0;
    private static final int TOKEN_DUE = 1;
    private static final int HPP_PROOF = 2;
    private static final int SHARES_GROUP = 4;

    private final EnvelopeReader peerReader = new EnvelopeReader();
    private byte[] array = new byte[0];
    private int slot;
    private long sequence;
    private long waitedNs;
    private int game;
    private int protocol;
    private int method;
    private int peerOffset;
    private int peerLength;
    private long connection;
    private long pid;
    private Endpoint endpoint = Endpoint.AUTH;
    private int minorVersion;
    private @Nullable Proof proof;
    private boolean sharesGroup;
    private int bodyOffset;
    private int bodyLength;

    /** What a worker must check before it serves a caller whom the front cannot vouch for. */
    public sealed interface Proof {}

    /**
     * What an HPP caller offers for its pid.
     *
     * @param signature the password signature, which is an HMAC
     * @param signedHeader the RMC request up to its body; this and the body are what was signed
     * @param token the request's {@code token} header
     */
    public record HppProof(byte[] signature, byte[] signedHeader, String token) implements Proof {}

    /** The caller has a secure connection, but has yet to show a token. */
    public record TokenDue() implements Proof {}

    /** Writes all but the body, which follows by {@link EnvelopeWriter#bytes(byte[], int, int)}. */
    public static EnvelopeWriter begin(
            EnvelopeWriter out,
            int slot,
            long sequence,
            long waitedNs,
            int game,
            int protocol,
            int method,
            byte[] encodedPeer,
            @Nullable Proof proof,
            boolean sharesGroup) {
        out.reset().value(EnvelopeKind.CALL).integer(slot).number(sequence).number(Math.max(0, waitedNs));
        out.integer(game).integer(protocol).integer(method).bytes(encodedPeer);
        int flags = sharesGroup ? SHARES_GROUP : 0;
        if (proof instanceof HppProof hpp) {
            return out.integer(flags | HPP_PROOF)
                    .bytes(hpp.signature())
                    .bytes(hpp.signedHeader())
                    .text(hpp.token());
        }
        return out.integer(flags | (proof == null ? NO_PROOF : TOKEN_DUE));
    }

    /** Reads what follows the {@link EnvelopeKind}. */
    public CallEnvelope read(EnvelopeReader in) {
        array = in.array();
        slot = in.upTo(Integer.MAX_VALUE);
        sequence = in.number();
        waitedNs = in.number();
        game = in.upTo(Integer.MAX_VALUE);
        protocol = in.integer();
        method = in.integer();
        peerLength = in.length();
        peerOffset = in.skip(peerLength);
        int flags = in.upTo(SHARES_GROUP | HPP_PROOF);
        sharesGroup = (flags & SHARES_GROUP) != 0;
        proof = switch (flags & ~SHARES_GROUP) {
            case NO_PROOF -> null;
            case TOKEN_DUE -> new TokenDue();
            default -> new HppProof(in.bytes(), in.bytes(), in.text());
        };
        bodyLength = in.length();
        bodyOffset = in.skip(bodyLength);

        peerReader.wrap(array, peerOffset, peerLength);
        connection = peerReader.number();
        peerReader.integer(); // The client id.
        pid = peerReader.number();
        endpoint = peerReader.value(Endpoint.class);
        minorVersion = peerReader.integer();
        return this;
    }

    public int slot() {
        return slot;
    }

    /** Names this call among all that its lane ever carries. */
    public long sequence() {
        return sequence;
    }

    /** How long it was in the front. */
    public long waitedNs() {
        return waitedNs;
    }

    /** Its game's place in {@code Config.hosted()}. */
    public int game() {
        return game;
    }

    public int protocol() {
        return protocol;
    }

    public int method() {
        return method;
    }

    public long connection() {
        return connection;
    }

    public long pid() {
        return pid;
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    public int minorVersion() {
        return minorVersion;
    }

    /** The whole caller with its address. Unlike the other accessors, this allocates. */
    public Peer peer() {
        return peerReader.wrap(array, peerOffset, peerLength).value(Peer.class);
    }

    /** Null if there is nothing to check. */
    public @Nullable Proof proof() {
        return proof;
    }

    /** Whether the front lets other calls of its serial group run beside it. */
    public boolean sharesGroup() {
        return sharesGroup;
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
