package org.nexq.internal.launcher.bench;

import java.util.List;
import org.nexq.model.Pid;
import org.nexq.model.U16;
import org.nexq.model.U32;

/** Matchmaking structures as a NEX 3.5 client sends them. The plugin's own are not on the launcher's class path. */
public final class LobbyRecords {
    public record Gathering(
            @U32 long id,
            @Pid long owner,
            @Pid long host,
            @U16 int minParticipants,
            @U16 int maxParticipants,
            int policy,
            int policyArgument,
            int flags,
            int state,
            String description) {}

    public record SearchCriteria(
            List<String> attributes,
            String gameMode,
            String minParticipants,
            String maxParticipants,
            String systemType,
            boolean vacantOnly,
            boolean excludeLocked,
            boolean excludeNonHostPid,
            int selectionMethod,
            @U16 int vacantParticipants) {}

    private LobbyRecords() {}
}
