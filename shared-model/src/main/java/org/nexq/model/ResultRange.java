package org.nexq.model;

/**
 * The part of a long result that a caller asks for.
 *
 * @param offset how many entries to skip
 * @param size the most entries to return
 */
public record ResultRange(@U32 long offset, @U32 long size) {}
