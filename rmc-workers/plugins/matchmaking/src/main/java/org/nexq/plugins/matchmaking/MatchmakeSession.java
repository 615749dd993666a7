package org.nexq.plugins.matchmaking;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.nexq.model.Base;
import org.nexq.model.Codec;
import org.nexq.model.DateTime;
import org.nexq.model.Max;
import org.nexq.model.Revision;
import org.nexq.model.Secret;
import org.nexq.model.Since;
import org.nexq.model.U32;
import org.nexq.model.U8;
import org.nexq.model.WritesRevision;

/**
 * A lobby. The fields that a game's NEX version lacks are zero or empty.
 *
 * @param gathering the id, roles, size and flags
 * @param gameMode the game's own; it can be searched for
 * @param attributes 6 to 16 numbers that can be searched for, of which the one at index 1 is the rating
 * @param open whether players may join
 * @param systemType the game's own, except that {@link #IN_COMMUNITY} links the session to a community
 * @param applicationBuffer the game's own
 * @param participationCount the seats taken, which the server sets
 * @param progressScore how far the match has come, from 0 to 100
 * @param sessionKey the key for the players' traffic among themselves, which the server sets
 * @param option the game's own
 * @param param the game's own values, and two that the server adds
 * @param startedTime when it was created, which the server sets
 * @param userPassword what a player must give to join, unless it is empty
 * @param referGid the game's own; it can be searched for
 * @param userPasswordEnabled whether there is a user password, which the server sets
 * @param systemPasswordEnabled whether there is a password that the server made
 * @param codeword only a search that gives the same one finds the session
 */
@WritesRevision(value = 1, since = "3.6")
@WritesRevision(value = 2, since = "3.7")
@WritesRevision(value = 3, since = "3.8")
@WritesRevision(value = 0, since = "4.0")
public record MatchmakeSession(
        @Base Gathering gathering,
        @U32 long gameMode,
        @Max(Structures.MAX_ATTRIBUTES) List<@U32 Long> attributes,
        boolean open,
        @U32 long systemType,
        @Max(Structures.MAX_BUFFER) byte[] applicationBuffer,
        @U32 long participationCount,
        @Since("3.4") @U8 int progressScore,
        @Since("3.0") @Max(512) @Secret byte[] sessionKey,
        @Since("3.5") int option,
        @Revision(value = 1, orSince = "4.0") MatchmakeParam param,
        @Revision(value = 1, orSince = "4.0") DateTime startedTime,

        @Revision(value = 2, orSince = "4.0") @Max(32) @Secret
        String userPassword,

        @Revision(value = 3, orSince = "4.0") @U32 long referGid,
        @Revision(value = 3, orSince = "4.0") boolean userPasswordEnabled,
        @Revision(value = 3, orSince = "4.0") boolean systemPasswordEnabled,
        @Since("4.0") @Max(256) @Secret String codeword) {
    /** The system type of a session that belongs to the community whose id is attribute 0. */
    public static final int IN_COMMUNITY = 5;

    static final int MIN_ATTRIBUTES = 6;
    static final int RATING = 1;

    /** An open session with nothing but what every gathering has. */
    static MatchmakeSession of(Gathering gathering) {
        return new MatchmakeSession(
                gathering,
                0,
                Collections.nCopies(MIN_ATTRIBUTES, 0L),
                true,
                0,
                new byte[0],
                0,
                0,
                new byte[0],
                0,
                new MatchmakeParam(Map.of()),
                DateTime.NEVER,
                "",
                0,
                false,
                false,
                "");
    }

    MatchmakeSession with(Gathering newGathering) {
        return new MatchmakeSession(
                newGathering,
                gameMode,
                attributes,
                open,
                systemType,
                applicationBuffer,
                participationCount,
                progressScore,
                sessionKey,
                option,
                param,
                startedTime,
                userPassword,
                referGid,
                userPasswordEnabled,
                systemPasswordEnabled,
                codeword);
    }

    boolean hasPassword() {
        return userPasswordEnabled || systemPasswordEnabled;
    }

    /** The id of the community that it belongs to, or 0. */
    long community() {
        return systemType == IN_COMMUNITY ? attributes.get(0) : 0;
    }

    /** Leaves the secrets out. */
    @Override
    public String toString() {
        return Codec.of(MatchmakeSession.class).describe(this);
    }
}
