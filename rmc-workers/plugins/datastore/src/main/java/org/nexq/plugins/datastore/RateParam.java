package org.nexq.plugins.datastore;

import org.nexq.model.Secret;
import org.nexq.model.U64;

/** A player's rating. */
public record RateParam(int value, @Secret @U64 long accessPassword) {}
