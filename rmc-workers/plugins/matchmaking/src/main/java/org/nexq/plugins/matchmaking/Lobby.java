package org.nexq.plugins.matchmaking;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.nexq.model.Codec;
import org.nexq.model.DateTime;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;
import org.nexq.model.Variant;

/** A session while one call works on it. {@link LobbyTable} loads and saves it. */
final class Lobby {
    /** Only the session's map of parameters has no small limit of its own. */
    private static final int MAX_STORED_BYTES = 8192;

    private static final int MAX_PROGRESS = 100;
    private static final int KEY_SIZE = 32;
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final Codec<MatchmakeSession> CODEC = Codec.of(MatchmakeSession.class);

    final long id;
    long creator;
    long owner;
    long host;
    /** False after the host has left a lobby in which a departure changes no role. */
    boolean hasHost = true;

    boolean open;
    String systemPassword = "";
    int taken;
    /** The columns as the store has them; empty until the lobby is stored. */
    Map<String, Object> stored = Map.of();

    DateTime started;

    private final byte[] key;
    /** The source of all that has no field here. */
    private MatchmakeSession terms;

    private byte[] applicationBuffer;
    private List<Long> attributes;
    private int progress;

    private Lobby(Gathering roles, byte[] key, DateTime started, MatchmakeSession terms) {
        id = roles.id();
        owner = roles.owner();
        host = roles.host();
        this.key = key;
        this.started = started;
        this.terms = terms;
        open = terms.open();
        applicationBuffer = terms.applicationBuffer();
        attributes = terms.attributes();
        progress = terms.progressScore();
    }

    static Lobby create(long id, long owner, MatchmakeSession terms, Instant now) {
        check(terms);
        Lobby lobby = new Lobby(terms.gathering().with(id, owner, owner), random(KEY_SIZE), DateTime.of(now), terms);
        lobby.creator = owner;
        return lobby;
    }

    static Lobby decode(byte[] body) {
        MatchmakeSession session = CODEC.decode(body, MatchmakingSchema.ENCODING);
        return new Lobby(session.gathering(), session.sessionKey(), session.startedTime(), session);
    }

    /** Leaves out the seats taken, so that a join does not rewrite the body. */
    byte[] encode() {
        return CODEC.encode(session(0, true), MatchmakingSchema.ENCODING);
    }

    /** Refuses terms that break a limit which their decoding does not check. */
    static void check(MatchmakeSession terms) {
        checkAttributes(terms.attributes());
        checkProgress(terms.progressScore());
        if (!fitsTheStore(terms)) {
            throw new NexException(
                    ResultCode.CORE_INVALID_ARGUMENT, "a session has at most " + MAX_STORED_BYTES + " bytes");
        }
    }

    private static boolean fitsTheStore(MatchmakeSession terms) {
        try {
            return CODEC.encode(terms, MatchmakingSchema.ENCODING).length <= MAX_STORED_BYTES;
        } catch (IllegalArgumentException tooLong) {
            // A text that was not UTF-8 has grown in decoding, past what a string's length can count.
            return false;
        }
    }

    private static void checkAttributes(List<Long> attributes) {
        if (attributes.size() < MatchmakeSession.MIN_ATTRIBUTES) {
            throw new NexException(ResultCode.CORE_INVALID_ARGUMENT, "a session has at least six attributes");
        }
    }

    private static void checkProgress(int score) {
        if (score > MAX_PROGRESS) {
            throw new NexException(ResultCode.CORE_INVALID_ARGUMENT, "a progress score is at most " + MAX_PROGRESS);
        }
    }

    private static byte[] random(int size) {
        byte[] bytes = new byte[size];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    /** Takes over all that an owner may choose. */
    void replaceTerms(MatchmakeSession changed) {
        check(changed);
        if (changed.gathering().capacity() < taken) {
            throw new NexException(ResultCode.CORE_INVALID_ARGUMENT, "more seats are taken than that");
        }
        terms = changed;
        open = changed.open();
        applicationBuffer = changed.applicationBuffer();
        attributes = changed.attributes();
        progress = changed.progressScore();
    }

    void changeOwner(long pid) {
        owner = pid;
        if (terms.gathering().closesOnOwnerChange()) {
            open = false;
        }
    }

    void setApplicationBuffer(byte[] buffer) {
        applicationBuffer = buffer;
        check(session());
    }

    void setAttributes(List<Long> values) {
        checkAttributes(values);
        attributes = values;
    }

    void setAttribute(long index, long value) {
        if (index >= attributes.size()) {
            throw new NexException(ResultCode.CORE_INVALID_INDEX);
        }
        attributes = new ArrayList<>(attributes);
        attributes.set((int) index, value);
    }

    void setProgress(int score) {
        checkProgress(score);
        progress = score;
    }

    String newSystemPassword() {
        systemPassword = HexFormat.of().formatHex(random(8));
        return systemPassword;
    }

    Gathering gathering() {
        return terms.gathering().with(id, owner, host);
    }

    long gameMode() {
        return terms.gameMode();
    }

    int free() {
        return terms.gathering().capacity() - taken;
    }

    /** As its participants see it. */
    MatchmakeSession session() {
        return session(taken, true);
    }

    /** The same, as it was before so many seats were taken. */
    MatchmakeSession sessionWithout(int seats) {
        return session(Math.max(0, taken - seats), true);
    }

    /** As everybody else sees it: without key, password and codeword. */
    MatchmakeSession listing() {
        return session(taken, false);
    }

    private MatchmakeSession session(int participationCount, boolean secrets) {
        // Games expect these two in a session that comes from a server.
        Map<String, Variant> values = new LinkedHashMap<>(terms.param().values());
        values.put("@SR", new Variant.Bool(true));
        values.put("@GIR", new Variant.Signed(3));
        return new MatchmakeSession(
                gathering(),
                terms.gameMode(),
                attributes,
                open,
                terms.systemType(),
                applicationBuffer,
                participationCount,
                progress,
                secrets ? key : new byte[0],
                terms.option(),
                new MatchmakeParam(values),
                started,
                secrets ? terms.userPassword() : "",
                terms.referGid(),
                !terms.userPassword().isEmpty(),
                !systemPassword.isEmpty(),
                secrets ? terms.codeword() : "");
    }
}
