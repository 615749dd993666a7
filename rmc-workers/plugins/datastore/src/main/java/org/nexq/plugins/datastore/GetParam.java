package org.nexq.plugins.datastore;

import java.util.List;
import java.util.Optional;
import org.nexq.model.Secret;
import org.nexq.model.Since;
import org.nexq.model.U32;
import org.nexq.model.U64;

/** Asks for an object's file. The lock id is ignored. */
public record GetParam(
        @U64 long dataId,
        @U32 long lockId,
        PersistenceTarget target,
        @Secret @U64 long accessPassword,
        @Since("3.5") Optional<List<String>> extraData) {}
