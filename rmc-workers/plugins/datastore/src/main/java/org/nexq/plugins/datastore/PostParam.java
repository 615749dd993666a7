package org.nexq.plugins.datastore;

import java.util.List;
import java.util.Optional;
import org.nexq.model.QBuffer;
import org.nexq.model.Since;
import org.nexq.model.U16;
import org.nexq.model.U32;

/**
 * A new object.
 *
 * @param flags 0x1 needs review, 0x2 a read renews the period, 0x8 and 0x10 notify of the post and of updates, 0x20 has
 *     no file, 0x40 is hidden until its post is completed
 * @param period the days until it expires
 */
public record PostParam(
        @U32 long size,
        String name,
        @U16 int dataType,
        @QBuffer byte[] metaBinary,
        Permission permission,
        Permission updatePermission,
        @U32 long flags,
        @U16 int period,
        @U32 long referDataId,
        List<String> tags,
        List<RatingSlot> ratingSlots,
        PersistenceInitParam persistence,
        @Since("3.5") Optional<List<String>> extraData) {}
