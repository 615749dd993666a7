package org.nexq.plugins.friends;

import org.nexq.model.Data;
import org.nexq.model.DateTime;
import org.nexq.model.Inline;
import org.nexq.model.Max;
import org.nexq.model.Pid;
import org.nexq.model.Secret;
import org.nexq.model.U32;
import org.nexq.model.U64;
import org.nexq.model.U8;

/** The structures of protocol 101, under the names that its data holders bear. Their limits are above what a console sends. */
public final class ThreeDs {
    private ThreeDs() {}

    /** Where a console is from. */
    @Inline
    public record Region(
            @U8 int region,
            @U8 int country,
            @U8 int area,
            @U8 int language,
            @U8 int platform) {
        static final Region NONE = new Region(0, 0, 0, 0, 0);
    }

    /** A console's description of itself. Only the region is stored. */
    public record MyProfile(
            Region region,
            @U64 long localCode,
            @Secret String macAddress,
            @Secret String serialNumber) implements Data {}

    /** A Mii and its name. */
    public record Mii(
            @Max(64) String name,
            boolean profane,
            @U8 int characterSet,
            @Max(256) byte[] data) implements Data {
        static final Mii NONE = new Mii("", false, 0, new byte[0]);
    }

    /** What a player is doing, and how to join them. {@code changed} has a bit for each field that is new. */
    public record NintendoPresence(
            int changed,
            GameKey game,
            @Max(256) String description,
            int joinAvailability,
            @U8 int systemType,
            @U32 long gameId,
            @U32 long gameMode,
            @Pid long owner,
            @U32 long gatheringId,
            @Max(256) byte[] applicationData)
            implements Data {
        static final NintendoPresence HIDDEN =
                new NintendoPresence(-1, GameKey.NONE, "", 0, 0, 0, 0, 0, 0, new byte[0]);

        NintendoPresence allChanged() {
            return new NintendoPresence(
                    -1,
                    game,
                    description,
                    joinAvailability,
                    systemType,
                    gameId,
                    gameMode,
                    owner,
                    gatheringId,
                    applicationData);
        }
    }

    /** Whether two players have added each other. */
    public enum Relation {
        /** Only the caller has added the other. */
        ONE_SIDED,
        /** Each has added the other. */
        MUTUAL,
        /** There is no such player. */
        UNKNOWN
    }

    /** An entry of a friend list. Only a friend's local code is given. */
    public record FriendRelationship(
            @Pid long pid, @U64 long localCode, @U8 Relation relation) implements Data {}

    /** Names a friend, with the time of the console's copy of their data. */
    public record FriendKey(@Pid long pid, DateTime known) {}

    /** A friend's Mii. */
    public record FriendMii(@Pid long pid, Mii mii, DateTime changed) implements Data {}

    /** A friend's comment. */
    public record FriendComment(@Pid long pid, String comment, DateTime changed) implements Data {}

    /** A friend who is online. */
    public record FriendPresence(@Pid long pid, NintendoPresence presence) implements Data {}

    /** A friend's card. */
    public record FriendPersistentInfo(
            @Pid long pid,
            Region region,
            GameKey favorite,
            String comment,
            DateTime commentChanged,
            DateTime miiChanged,
            DateTime lastOnline)
            implements Data {}
}
