package org.nexq.plugins.matchmaking;

import java.util.List;
import org.nexq.model.AnyData;
import org.nexq.model.Inline;

/** Replies of several values. */
public final class Replies {
    private Replies() {}

    /** Of GetSessionURL. */
    @Inline
    public record Url(boolean found, String url) {}

    /** Of GetState. */
    @Inline
    public record State(boolean found, int state) {}

    /** Of BrowseMatchmakeSessionWithHostUrls. */
    @Inline
    public record HoldersWithUrls(List<AnyData> sessions, List<GatheringUrls> urls) {}

    /** Of its forms without a holder. */
    @Inline
    public record SessionsWithUrls(List<MatchmakeSession> sessions, List<GatheringUrls> urls) {}
}
