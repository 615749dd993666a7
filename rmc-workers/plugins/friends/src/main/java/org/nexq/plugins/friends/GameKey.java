package org.nexq.plugins.friends;

import org.nexq.model.Data;
import org.nexq.model.U16;
import org.nexq.model.U64;

/** Names a game. */
public record GameKey(@U64 long titleId, @U16 int version) implements Data {
    static final GameKey NONE = new GameKey(0, 0);
}
