package org.nexq.plugins.matchmaking;

/** The ids and names of the three protocols, each of which several services share. */
final class Protocols {
    static final int MATCH_MAKING = 21;
    static final String MATCH_MAKING_NAME = "MatchMaking";
    static final int EXT = 50;
    static final String EXT_NAME = "MatchMakingExt";
    static final int EXTENSION = 109;
    static final String EXTENSION_NAME = "MatchmakeExtension";

    private Protocols() {}
}
