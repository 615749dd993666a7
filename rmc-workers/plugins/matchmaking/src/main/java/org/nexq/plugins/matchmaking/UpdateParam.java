package org.nexq.plugins.matchmaking;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.nexq.model.DateTime;
import org.nexq.model.Max;
import org.nexq.model.Secret;
import org.nexq.model.Since;
import org.nexq.model.U16;
import org.nexq.model.U32;
import org.nexq.model.U8;
import org.nexq.model.Variant;

/**
 * The request of UpdateMatchmakeSessionPart.
 *
 * @param mask what to change: 0x1 attributes, 0x2 open, 0x4 buffer, 0x8 progress, 0x20 param, 0x40 only the given values of
 *     param, 0x80 start time, 0x100 password, 0x200 mode, 0x400 description, 0x800 minimum, 0x1000 maximum, 0x2000 system
 *     type, 0x4000 codeword. The request has no field for 0x10, and the mask no known bit for the policy.
 */
public record UpdateParam(
        @U32 long gid,
        int mask,
        @Max(Structures.MAX_ATTRIBUTES) List<@U32 Long> attributes,
        boolean open,
        @Max(Structures.MAX_BUFFER) byte[] applicationBuffer,
        @U8 int progressScore,
        MatchmakeParam param,
        DateTime startedTime,
        @Max(32) @Secret String userPassword,
        @U32 long gameMode,
        @Max(256) String description,
        @U16 int minParticipants,
        @U16 int maxParticipants,
        @U32 long systemType,
        int participationPolicy,
        int policyArgument,
        @Since("4.0") @Max(256) @Secret String codeword) {

    MatchmakeSession applyTo(MatchmakeSession old) {
        Gathering gathering = old.gathering();
        Map<String, Variant> values =
                new LinkedHashMap<>(pick(0x20, param, old.param()).values());
        values.putAll(pick(0x40, param.values(), Map.of()));
        return new MatchmakeSession(
                new Gathering(
                        gid,
                        gathering.owner(),
                        gathering.host(),
                        pick(0x800, minParticipants, gathering.minParticipants()),
                        pick(0x1000, maxParticipants, gathering.maxParticipants()),
                        gathering.participationPolicy(),
                        gathering.policyArgument(),
                        gathering.flags(),
                        gathering.state(),
                        pick(0x400, description, gathering.description())),
                pick(0x200, gameMode, old.gameMode()),
                pick(0x1, attributes, old.attributes()),
                pick(0x2, open, old.open()),
                pick(0x2000, systemType, old.systemType()),
                pick(0x4, applicationBuffer, old.applicationBuffer()),
                old.participationCount(),
                pick(0x8, progressScore, old.progressScore()),
                old.sessionKey(),
                old.option(),
                new MatchmakeParam(values),
                pick(0x80, startedTime, old.startedTime()),
                pick(0x100, userPassword, old.userPassword()),
                old.referGid(),
                old.userPasswordEnabled(),
                old.systemPasswordEnabled(),
                pick(0x4000, codeword, old.codeword()));
    }

    private <T> T pick(int bit, T changed, T old) {
        return (mask & bit) != 0 ? changed : old;
    }
}
