package org.nexq.plugins.datastore;

import org.nexq.model.Secret;
import org.nexq.model.U64;

/** An object's passwords, which only its owner is told. */
public record PasswordInfo(
        @U64 long dataId,
        @Secret @U64 long accessPassword,
        @Secret @U64 long updatePassword) {}
