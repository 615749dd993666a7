package org.nexq.plugins.datastore;

import org.nexq.model.U16;
import org.nexq.model.U32;
import org.nexq.model.U64;

/** Says how the upload of a new version went. */
public record CompleteUpdateParam(
        @U32(before = "3.0") @U64 long dataId,
        @U16(before = "3.0") @U32 long version,
        boolean success) {}
