package org.nexq.plugins.friends;

import java.util.List;
import org.nexq.model.Data;
import org.nexq.model.DateTime;
import org.nexq.model.Inline;
import org.nexq.model.Max;
import org.nexq.model.Pid;
import org.nexq.model.TypeName;
import org.nexq.model.U32;
import org.nexq.model.U64;
import org.nexq.model.U8;

/** The structures of protocol 102, under the names that its data holders bear. Their limits are above what a console sends. */
public final class WiiU {
    private WiiU() {}

    /** A Mii and its name. */
    public record MiiV2(
            @Max(64) String name,
            @U8 int unknown1,
            @U8 int unknown2,
            @Max(256) byte[] data,
            DateTime changed) implements Data {
        static final MiiV2 NONE = new MiiV2("", 0, 0, new byte[0], DateTime.NEVER);
    }

    /** What any player may know of another: the name of their account, and their Mii. */
    public record PrincipalBasicInfo(
            @Pid long pid,
            @Max(64) String name,
            MiiV2 mii,
            @U8 int unknown) implements Data {}

    /** The same, with where they live. */
    @TypeName("NNAInfo")
    public record NnaInfo(
            PrincipalBasicInfo basic, @U8 int country, @U8 int subregion) implements Data {
        static NnaInfo blank(long pid) {
            return new NnaInfo(new PrincipalBasicInfo(pid, "", MiiV2.NONE, 0), 0, 0);
        }

        NnaInfo with(long pid, String name, MiiV2 mii) {
            return new NnaInfo(new PrincipalBasicInfo(pid, name, mii, basic.unknown), country, subregion);
        }
    }

    /** What a player is doing, and how to join them. {@code changed} has a bit for each field that is new. */
    public record NintendoPresenceV2(
            int changed,
            boolean online,
            GameKey game,
            @U8 int unknown1,
            @Max(256) String message,
            int joinFlags,
            @U8 int joinAvailability,
            @U32 long gameServerId,
            @U32 long gameMode,
            @Pid long host,
            @U32 long gatheringId,
            @Max(256) byte[] applicationData,
            @U8 int unknown2,
            @U8 int unknown3,
            @U8 int unknown4)
            implements Data {
        static final NintendoPresenceV2 OFFLINE =
                new NintendoPresenceV2(0, false, GameKey.NONE, 0, "", 0, 0, 0, 0, 0, 0, new byte[0], 0, 0, 0);

        /** A console sends its presence as offline, and with no host unless it has joined one. */
        NintendoPresenceV2 onlineAs(long pid, int flags) {
            return new NintendoPresenceV2(
                    flags,
                    true,
                    game,
                    unknown1,
                    message,
                    joinFlags,
                    joinAvailability,
                    gameServerId,
                    gameMode,
                    host == 0 ? pid : host,
                    gatheringId,
                    applicationData,
                    unknown2,
                    unknown3,
                    unknown4);
        }
    }

    /** A player's line of text for their friends. */
    public record Comment(@U8 int unknown, @Max(256) String text, DateTime changed) implements Data {
        static final Comment NONE = new Comment(0, "", DateTime.NEVER);
    }

    /** What a player lets friends see, and whether they take requests. */
    public record PrincipalPreference(boolean showOnline, boolean showGame, boolean refuseRequests) implements Data {}

    /** An entry of a friend list. */
    public record FriendInfo(
            NnaInfo info,
            NintendoPresenceV2 presence,
            Comment comment,
            DateTime since,
            DateTime lastOnline,
            @U64 long unknown)
            implements Data {
        static final FriendInfo NONE = new FriendInfo(
                NnaInfo.blank(0), NintendoPresenceV2.OFFLINE, Comment.NONE, DateTime.NEVER, DateTime.NEVER, 0);
    }

    /** A request, with the player at its other end. */
    public record FriendRequest(PrincipalBasicInfo other, FriendRequestMessage message, DateTime sent)
            implements Data {}

    /** A request's id and text. */
    public record FriendRequestMessage(
            @U64 long id,
            boolean received,
            @U8 int unknown1,
            String text,
            @U8 int unknown2,
            String unknown3,
            GameKey game,
            DateTime unknown4,
            DateTime expires)
            implements Data {}

    /** An entry of a block list. */
    public record BlacklistedPrincipal(PrincipalBasicInfo player, GameKey game, DateTime since) implements Data {}

    /** Whether a player refuses all requests. */
    public record PrincipalRequestBlockSetting(@Pid long pid, boolean refusesRequests) implements Data {}

    /** A notice that waits for a console. No source says what one holds, so NexQ makes none. */
    public record PersistentNotification(@U64 long unknown1, int unknown2, int unknown3, int unknown4, String unknown5)
            implements Data {}

    /** The reply to a new request. The friend is blank, unless the other player had asked too. */
    @Inline
    public record RequestReply(FriendRequest request, FriendInfo friend) {}

    /** The reply of UpdateAndGetAllInformation. */
    @Inline
    public record AllInformation(
            PrincipalPreference preference,
            Comment comment,
            List<FriendInfo> friends,
            List<FriendRequest> sent,
            List<FriendRequest> received,
            List<BlacklistedPrincipal> blocked,
            boolean unknown,
            List<PersistentNotification> notifications,
            boolean preferenceUnset) {}
}
