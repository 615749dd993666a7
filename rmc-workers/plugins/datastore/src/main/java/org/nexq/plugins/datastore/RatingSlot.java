package org.nexq.plugins.datastore;

/** A rating slot of a new object, from 0 to 15. */
public record RatingSlot(byte slot, RatingRules rules) {}
