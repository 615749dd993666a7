package org.nexq.plugins.friends;

/** Each has friend lists of its own. */
enum Console {
    WII_U,
    THREE_DS
}
