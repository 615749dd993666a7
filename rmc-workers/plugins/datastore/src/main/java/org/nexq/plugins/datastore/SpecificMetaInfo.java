package org.nexq.plugins.datastore;

import org.nexq.model.Pid;
import org.nexq.model.U16;
import org.nexq.model.U32;
import org.nexq.model.U64;

/** An object's size and version. */
public record SpecificMetaInfo(
        @U64 long dataId,
        @Pid long ownerId,
        @U32 long size,
        @U16 int dataType,
        @U32 long version) {}
