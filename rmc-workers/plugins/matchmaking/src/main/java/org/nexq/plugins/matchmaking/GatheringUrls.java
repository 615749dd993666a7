package org.nexq.plugins.matchmaking;

import java.util.List;
import org.nexq.model.StationUrl;
import org.nexq.model.U32;

/** The station URLs of a session's host, or of its participants. */
public record GatheringUrls(@U32 long gid, List<StationUrl> urls) {}
