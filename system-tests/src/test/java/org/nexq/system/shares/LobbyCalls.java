package org.nexq.system.shares;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.nexq.client.NexClient;
import org.nexq.internal.launcher.bench.LobbyRecords.Gathering;
import org.nexq.internal.launcher.bench.LobbyRecords.SearchCriteria;
import org.nexq.model.AnyData;
import org.nexq.model.Base;
import org.nexq.model.DateTime;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;
import org.nexq.model.Revision;
import org.nexq.model.U32;
import org.nexq.model.U8;
import org.nexq.model.Variant;

/**
 * Calls to the stock {@code matchmaking} plugin on the {@code wiiu} preset. Each throws {@link org.nexq.model.NexException}
 * if the server refuses it. Creating or auto-matching takes the caller out of their earlier lobby.
 */
public final class LobbyCalls {
    public static final int MIGRATE_OWNER = 0x10;
    public static final int MAY_BE_EMPTY = 0x80;
    public static final int VERBOSE = 0x400;

    private static final int MATCH_MAKING = 21;
    private static final int EXT = 50;
    private static final int EXTENSION = 109;
    private static final int SEATS = 4;
    private static final int NEAREST_RATING = 1;

    private record MatchmakeParam(Map<String, Variant> values) {}

    /** The password came with NEX 3.7. A server for an earlier version reads it too, going by the revision. */
    private record MatchmakeSession(
            @Base Gathering gathering,
            @U32 long gameMode,
            List<Integer> attributes,
            boolean open,
            int systemType,
            byte[] applicationBuffer,
            int participationCount,
            @U8 int progressScore,
            byte[] sessionKey,
            int option,
            @Revision(1) MatchmakeParam param,
            @Revision(1) DateTime started,
            @Revision(2) String userPassword) {}

    private LobbyCalls() {}

    /** Creates a lobby of four that outlives its owner, and returns its id. */
    public static long create(NexClient client, long gameMode) {
        return create(client, gameMode, MIGRATE_OWNER, "");
    }

    /** Creates a lobby of four, and returns its id. An empty password is none. */
    public static long create(NexClient client, long gameMode, int flags, String password) {
        return create(client, session(gameMode, SEATS, flags, password), List.of());
    }

    /** Creates a lobby of any size with these players as additional participants, and returns its id. */
    public static long createNaming(NexClient client, long gameMode, int flags, List<Long> pids) {
        return create(client, session(gameMode, 0, flags, ""), pids);
    }

    /** Joins a lobby that has no password. */
    public static void join(NexClient client, long gid) {
        NexWriter out = writer(client).beginStructure(0).u32(gid);
        out.list(List.<Long>of(), NexWriter::pid).u32(0).u32(0).u8(0);
        out.string("").string("").string("").u16(1).endStructure();
        client.call(EXTENSION, 39, out.toByteArray());
    }

    public static void leave(NexClient client, long gid) {
        client.call(EXT, 1, writer(client).u32(gid).string("").toByteArray());
    }

    /** Joins a lobby of this mode or creates one of four, and returns its id. */
    public static long autoMatch(NexClient client, long gameMode) {
        return autoMatch(client, gameMode, List.of(criteria(String.valueOf(gameMode))));
    }

    /**
     * Auto-matches with 32 sets of criteria, each with 60 ranges. No index rules a lobby out and none fits, provided that
     * its game mode is from 1 to 9,999. The call then creates a lobby of the given mode, and returns its id.
     */
    public static long worstAutoMatch(NexClient client, long gameMode) {
        String ranges = IntStream.range(0, 59)
                .mapToObj(i -> (10_000 + 3 * i) + "," + (10_001 + 3 * i))
                .collect(Collectors.joining("|", "0,0|", ""));
        return autoMatch(client, gameMode, Collections.nCopies(32, criteria(ranges)));
    }

    /** Makes another player the owner, whether or not they are in the lobby. */
    public static void handOver(NexClient client, long gid, long pid) {
        NexWriter out =
                writer(client).u32(gid).list(List.of(pid), NexWriter::pid).bool(false);
        client.call(MATCH_MAKING, 44, out.toByteArray());
    }

    private static long create(NexClient client, MatchmakeSession session, List<Long> others) {
        NexWriter out = writer(client).beginStructure(0).value(session);
        out.list(others, NexWriter::pid).u32(0).u32(0).string("").u16(1).endStructure();
        return new NexReader(client.call(EXTENSION, 38, out.toByteArray()), client.encoding())
                .value(MatchmakeSession.class)
                .gathering()
                .id();
    }

    private static long autoMatch(NexClient client, long gameMode, List<SearchCriteria> criteria) {
        NexWriter out = writer(client).list(criteria, NexWriter::value);
        out.value(AnyData.of(session(gameMode, SEATS, MIGRATE_OWNER, ""))).string("");
        return new NexReader(client.call(EXTENSION, 15, out.toByteArray()), client.encoding())
                .value(AnyData.class)
                .as(MatchmakeSession.class)
                .gathering()
                .id();
    }

    private static NexWriter writer(NexClient client) {
        return new NexWriter(client.encoding());
    }

    private static MatchmakeSession session(long gameMode, int seats, int flags, String password) {
        return new MatchmakeSession(
                new Gathering(0, 0, 0, 1, seats, 1, 0, flags, 0, ""),
                gameMode,
                Collections.nCopies(6, 0),
                true,
                1,
                new byte[0],
                0,
                0,
                new byte[0],
                0,
                new MatchmakeParam(Map.of()),
                DateTime.NEVER,
                password);
    }

    private static SearchCriteria criteria(String gameMode) {
        return new SearchCriteria(List.of(), gameMode, "", "", "", true, true, false, NEAREST_RATING, 1);
    }
}
