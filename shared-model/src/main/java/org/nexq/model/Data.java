package org.nexq.model;

/**
 * Marks a record whose structure inherits from NEX's empty {@code Data} class, which has a header of its own. A record
 * with a {@link Base} gets that from its base.
 */
public interface Data {}
