package org.nexq.plugins.datastore;

import org.nexq.model.Secret;
import org.nexq.model.U32;
import org.nexq.model.U64;

/** Counts a read of an object. The lock id is ignored. */
public record TouchParam(
        @U64 long dataId, @U32 long lockId, @Secret @U64 long accessPassword) {}
