package org.nexq.plugins.datastore;

import java.util.List;
import java.util.Optional;
import org.nexq.model.Secret;
import org.nexq.model.Since;
import org.nexq.model.U32;
import org.nexq.model.U64;

/** Asks to replace an object's file. */
public record UpdateParam(
        @U32(before = "3.0") @U64 long dataId,
        @U32 long size,
        @Since("3.0") @Secret @U64 long updatePassword,
        @Since("3.5") Optional<List<String>> extraData) {}
