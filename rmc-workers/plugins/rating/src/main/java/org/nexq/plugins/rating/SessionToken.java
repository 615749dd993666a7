package org.nexq.plugins.rating;

import org.nexq.model.QBuffer;
import org.nexq.model.U64;

/** Stands for one rated battle. */
public record SessionToken(@U64 long id, @QBuffer byte[] data) {}
