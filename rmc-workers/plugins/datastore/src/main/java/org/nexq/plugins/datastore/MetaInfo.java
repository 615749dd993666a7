package org.nexq.plugins.datastore;

import java.util.List;
import org.nexq.model.DateTime;
import org.nexq.model.Pid;
import org.nexq.model.QBuffer;
import org.nexq.model.U16;
import org.nexq.model.U32;
import org.nexq.model.U64;
import org.nexq.model.U8;

/**
 * What is known of an object. The parts that the request did not ask for are empty.
 *
 * @param status 0 visible, 2 pending review, 5 rejected
 */
public record MetaInfo(
        @U64 long dataId,
        @Pid long ownerId,
        @U32 long size,
        String name,
        @U16 int dataType,
        @QBuffer byte[] metaBinary,
        Permission permission,
        Permission updatePermission,
        DateTime created,
        DateTime updated,
        @U16 int period,
        @U8 int status,
        @U32 long referredCount,
        @U32 long referDataId,
        @U32 long flags,
        DateTime referred,
        DateTime expires,
        List<String> tags,
        List<SlotRating> ratings) {
    /** The result option that asks for the tags. */
    public static final int TAGS = 0x1;

    /** The result option that asks for the ratings of the slots 0 to 15. */
    public static final int RATINGS = 0x2;

    /** The result option that asks for the meta binary. */
    public static final int META_BINARY = 0x4;

    /** The result option that asks for the recipients of both permissions. */
    public static final int RECIPIENTS = 0x8;

    static final int EVERYTHING = TAGS | RATINGS | META_BINARY | RECIPIENTS;

    static final MetaInfo NONE = new MetaInfo(
            0,
            0,
            0,
            "",
            0,
            new byte[0],
            Permission.PUBLIC,
            Permission.PUBLIC,
            DateTime.NEVER,
            DateTime.NEVER,
            0,
            0,
            0,
            0,
            0,
            DateTime.NEVER,
            DateTime.NEVER,
            List.of(),
            List.of());
}
