package org.nexq.internal.front.cluster;

/** How a node fares. Login sends players only to one that is ready. */
enum NodeState {
    STARTING,
    READY,
    DRAINING,
    /** Its lease holds, but nothing has been heard from it lately. */
    SILENT
}
