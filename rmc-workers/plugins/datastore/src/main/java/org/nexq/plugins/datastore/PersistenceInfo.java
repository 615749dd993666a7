package org.nexq.plugins.datastore;

import org.nexq.model.Pid;
import org.nexq.model.U16;
import org.nexq.model.U64;

/** The object that is in a slot. */
public record PersistenceInfo(
        @Pid long ownerId, @U16 int slot, @U64 long dataId) {}
