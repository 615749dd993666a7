package org.nexq.plugins.datastore;

import java.util.List;
import org.nexq.model.Codec;
import org.nexq.model.CodedBy;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;
import org.nexq.model.QBuffer;
import org.nexq.model.Secret;
import org.nexq.model.U16;
import org.nexq.model.U32;
import org.nexq.model.U64;
import org.nexq.model.U8;
import org.nexq.model.WritesRevision;

/**
 * A change to an object.
 *
 * @param mask what to change: 0x1 name, 0x2 and 0x4 the permissions, 0x8 period, 0x10 meta binary, 0x20 tags, 0x40 the
 *     time of the update, 0x80 type, 0x100 count of reads, 0x200 status
 */
@WritesRevision(1)
public record ChangeMetaParam(
        @U64 long dataId,
        @U32 long mask,
        String name,
        Permission permission,
        Permission updatePermission,
        @U16 int period,
        @QBuffer byte[] metaBinary,
        List<String> tags,
        @Secret @U64 long updatePassword,
        @U32 long referredCount,
        @U16 int dataType,
        @U8 int status,
        Comparison comparison,
        @CodedBy(LaterTarget.class) PersistenceTarget target) {
    /**
     * What the object must have for the change to be made.
     *
     * @param mask what to compare: as the change's up to 0x20, then 0x40 type, 0x80 count of reads, 0x100 status
     */
    public record Comparison(
            @U32 long mask,
            String name,
            Permission permission,
            Permission updatePermission,
            @U16 int period,
            @QBuffer byte[] metaBinary,
            List<String> tags,
            @U32 long referredCount,
            @U16 int dataType,
            @U8 int status) {
        /** Compares nothing. */
        public static final Comparison NONE =
                new Comparison(0, "", Permission.PRIVATE, Permission.PRIVATE, 0, new byte[0], List.of(), 0, 0, 0);
    }

    /** Games add the target at revision 1, and NintendoClients at revision 0, so the bytes that are left decide. */
    static final class LaterTarget implements Codec<PersistenceTarget> {
        @Override
        public PersistenceTarget read(NexReader in) {
            return in.encoding().structureHeaders() && in.remaining() > 0
                    ? in.value(PersistenceTarget.class)
                    : PersistenceTarget.NONE;
        }

        @Override
        public void write(NexWriter out, PersistenceTarget target) {
            if (out.encoding().structureHeaders()) {
                out.value(target);
            }
        }
    }
}
