package org.nexq.internal.envelope;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;

/**
 * Work that an operator or the front itself has for a worker. Unless said otherwise, the body of its result is a reply
 * in the control protocol. A game is named as {@code GameConfig.storedName} gives it, and all games by the empty name.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "operation")
public sealed interface Operation {
    /** Whether the {@link AccessList} may differ afterwards. */
    default boolean changesAccess() {
        return this instanceof Ban || this instanceof Unban || this instanceof SetMaintenance;
    }

    /** A plugin's command. It runs as a handler of its game, whereas all others use the server's own tables. */
    @Tag(0)
    record Command(String plugin, String name, List<String> arguments) implements Operation {
        /** The two methods of a plugin's player data, each with a pid. No plugin can give a command such a name. */
        public static final String EXPORT = ":export";

        public static final String ERASE = ":erase";

        /** Never runs. A plugin announces it if it has tables. */
        public static final String HAS_TABLES = ":tables";
    }

    /** Gets the ban, as {@link ListBans} does. A duration of 0 is for ever. */
    @Tag(1)
    record Ban(String game, long pid, long durationMs, String reason) implements Operation {}

    /** Gets the number of bans lifted. */
    @Tag(2)
    record Unban(String game, long pid) implements Operation {}

    /** Gets the bans that hold in a game, of one player or with 0 of all. */
    @Tag(3)
    record ListBans(String game, long pid) implements Operation {}

    @Tag(4)
    record SetMaintenance(String game, boolean on) implements Operation {}

    /** The body is an {@link AccessList}, or empty if that still has this version. */
    @Tag(5)
    record ReadAccess(long knownVersion) implements Operation {}

    /** Adds entries unless it has before, and deletes old ones. The body is empty unless more are due for deletion. */
    @Tag(6)
    record WriteHistory(List<HistoryEntry> entries) implements Operation {}

    /**
     * Gets the newest entries below an id, newest first: those of a player, or else of a lobby, or with 0 for both
     * those of operators.
     */
    @Tag(7)
    record ReadHistory(
            String game,
            long pid,
            long lobby,
            long beforeId,
            @UpTo(ReadHistory.MAX_PAGE) int limit) implements Operation {
        public static final int MAX_PAGE = 500;
    }

    /** Deletes a part of a player's history, and gets whether more remains. */
    @Tag(8)
    record EraseHistory(String game, long pid) implements Operation {}

    /** Gets the plugins that have tables in a game, apart from those given. */
    @Tag(9)
    record ListOtherPlugins(String game, List<String> known) implements Operation {}
}
