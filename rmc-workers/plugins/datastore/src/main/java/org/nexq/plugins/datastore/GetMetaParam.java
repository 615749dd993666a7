package org.nexq.plugins.datastore;

import org.nexq.model.Secret;
import org.nexq.model.U64;
import org.nexq.model.U8;

/**
 * Asks about an object.
 *
 * @param resultOptions a sum of the constants of {@link MetaInfo}
 */
public record GetMetaParam(
        @U64 long dataId,
        PersistenceTarget target,
        @U8 int resultOptions,
        @Secret @U64 long accessPassword) {}
