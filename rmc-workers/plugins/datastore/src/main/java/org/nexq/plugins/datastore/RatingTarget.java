package org.nexq.plugins.datastore;

import org.nexq.model.U64;

/** Names a rating slot. */
public record RatingTarget(@U64 long dataId, byte slot) {}
