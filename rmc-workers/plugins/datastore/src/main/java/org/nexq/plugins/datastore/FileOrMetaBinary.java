package org.nexq.plugins.datastore;

import org.nexq.model.Inline;
import org.nexq.model.Pid;
import org.nexq.model.QBuffer;
import org.nexq.model.U16;

/** An object's file if it has one, and its meta binary. */
@Inline
public record FileOrMetaBinary(GetInfo file, AdditionalMeta meta) {
    /** What comes with the file. */
    public record AdditionalMeta(
            @Pid long ownerId,
            @U16 int dataType,
            @U16 int version,
            @QBuffer byte[] metaBinary) {}
}
