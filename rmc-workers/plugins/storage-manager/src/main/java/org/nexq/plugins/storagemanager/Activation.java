package org.nexq.plugins.storagemanager;

import org.nexq.model.Inline;
import org.nexq.model.U32;

/** A slot's unique id, and whether this call has made it. */
@Inline
public record Activation(@U32 long uniqueId, boolean isNew) {}
