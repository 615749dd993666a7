package org.nexq.plugins.datastore;

import org.nexq.model.U8;

/** The ratings in a slot, with its number. */
public record SlotRating(@U8 int slot, RatingInfo rating) {}
