package org.nexq.plugins.datastore;

import org.nexq.model.Secret;
import org.nexq.model.U64;

/** Names an object to delete. */
public record DeleteParam(@U64 long dataId, @Secret @U64 long updatePassword) {}
