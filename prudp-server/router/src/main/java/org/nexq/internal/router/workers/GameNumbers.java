package org.nexq.internal.router.workers;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.MalformedEnvelopeException;

/**
 * Translates between a worker's numbers for its games and this front's. They differ only if the worker joined an
 * earlier front that had other games.
 */
final class GameNumbers {
    private static final int ABSENT = -1;

    private final int[] inFront;
    private final int[] inWorker;

    GameNumbers(int workerGames, int frontGames) {
        inFront = IntStream.range(0, workerGames).toArray();
        inWorker = IntStream.range(0, frontGames).toArray();
    }

    /** This front's number for a game that the worker names, or -1 if the front no longer has it. */
    int toFront(int workerNumber) {
        if (workerNumber >= inFront.length) {
            throw new MalformedEnvelopeException("there is no game " + workerNumber);
        }
        return inFront[workerNumber];
    }

    /** The worker's number for a game of this front, or -1 if the worker lacks it. */
    int toWorker(int frontNumber) {
        return inWorker[frontNumber];
    }

    boolean workerHas(int frontNumber) {
        return inWorker[frontNumber] != ABSENT;
    }

    void save(EnvelopeWriter out) {
        IntStream.of(inFront).forEach(out::integer);
    }

    /** {@code successors} gives this front's number for each game of the previous front, or -1. */
    void load(EnvelopeReader in, IntUnaryOperator successors) {
        Arrays.fill(inWorker, ABSENT);
        for (int game = 0; game < inFront.length; game++) {
            inFront[game] = successors.applyAsInt(in.integer());
            if (inFront[game] >= 0) {
                inWorker[inFront[game]] = game;
            }
        }
    }
}
