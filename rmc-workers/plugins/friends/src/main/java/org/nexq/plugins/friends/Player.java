package org.nexq.plugins.friends;

import org.jspecify.annotations.Nullable;
import org.nexq.model.DateTime;

/**
 * A row of {@code friends_players}.
 *
 * @param mii a Wii U's whole {@link WiiU.NnaInfo}, or a 3DS's {@link ThreeDs.Mii}
 */
record Player(
        long pid,
        Console console,
        long localCode,
        byte @Nullable [] mii,
        DateTime miiChanged,
        byte @Nullable [] profile,
        byte @Nullable [] favorite,
        WiiU.PrincipalPreference preference,
        String comment,
        DateTime commentChanged,
        DateTime lastOnline) {
    static final String COLUMNS =
            "pid, console, local_code, mii, mii_changed, profile, favorite, show_online, show_game, refuse_requests, comment, comment_changed, last_online";

    /** One who has sent nothing yet. */
    static Player blank(long pid, Console console) {
        return new Player(
                pid,
                console,
                0,
                null,
                DateTime.NEVER,
                null,
                null,
                new WiiU.PrincipalPreference(true, true, false),
                "",
                DateTime.NEVER,
                DateTime.NEVER);
    }

    WiiU.NnaInfo nnaInfo() {
        return FriendsSchema.decode(mii, WiiU.NnaInfo.class, WiiU.NnaInfo.blank(pid));
    }

    WiiU.Comment wiiUComment() {
        return new WiiU.Comment(0, comment, commentChanged);
    }

    ThreeDs.Mii threeDsMii() {
        return FriendsSchema.decode(mii, ThreeDs.Mii.class, ThreeDs.Mii.NONE);
    }

    ThreeDs.FriendPersistentInfo card() {
        return new ThreeDs.FriendPersistentInfo(
                pid,
                FriendsSchema.decode(profile, ThreeDs.Region.class, ThreeDs.Region.NONE),
                FriendsSchema.decode(favorite, GameKey.class, GameKey.NONE),
                comment,
                commentChanged,
                miiChanged,
                lastOnline);
    }
}
