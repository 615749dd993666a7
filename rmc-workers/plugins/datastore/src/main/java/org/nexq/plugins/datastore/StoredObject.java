package org.nexq.plugins.datastore;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.nexq.model.DateTime;

/**
 * A row of {@code datastore_objects}.
 *
 * @param file its key, or empty if it has none yet, or never will
 * @param complete whether its post has been completed
 * @param held whether its status is the review's or an operator's, which no player may change
 */
record StoredObject(
        long id,
        long owner,
        long size,
        String name,
        int dataType,
        byte[] metaBinary,
        Access access,
        Access updateAccess,
        Instant created,
        Instant updated,
        int period,
        int status,
        long referredCount,
        long referDataId,
        long flags,
        Instant referred,
        Instant expires,
        long accessPassword,
        long updatePassword,
        long version,
        String file,
        boolean complete,
        boolean held,
        int slot) {
    static final String SELECT = """
            SELECT id, owner, size, name, data_type, meta_binary, access, update_access, created, updated, period, status,
                referred_count, refer_id, flags, referred, expires, access_password, update_password, version, file,
                complete, held, slot FROM datastore_objects WHERE\s""";

    static final long FIRST_OPERATORS_ID = 900_000;
    static final long FIRST_PLAYERS_ID = 1_000_000;
    static final int NO_SLOT = 0xFFFF;
    static final Instant FOREVER = DateTime.FOREVER.toInstant().orElseThrow();

    static final int VISIBLE = 0;
    static final int PENDING = 2;
    static final int REJECTED = 5;

    static final int NEEDS_REVIEW = 0x1;
    static final int READ_RENEWS = 0x2;
    static final int NOTIFY_POST = 0x8;
    static final int NOTIFY_UPDATE = 0x10;
    static final int NO_FILE = 0x20;
    static final int NEEDS_COMPLETION = 0x40;

    boolean has(int flag) {
        return (flags & flag) != 0;
    }

    /** When it expires if a period of so many days starts now. What never expires stays so. */
    Instant renewed(Instant now, int days) {
        return expires.equals(FOREVER) ? FOREVER : now.plus(Duration.ofDays(days));
    }

    /** In the order of the columns. */
    List<Object> values() {
        return List.of(
                id,
                owner,
                size,
                name,
                dataType,
                metaBinary,
                access,
                updateAccess,
                created,
                updated,
                period,
                status,
                referredCount,
                referDataId,
                flags,
                referred,
                expires,
                accessPassword,
                updatePassword,
                version,
                file,
                complete,
                held,
                slot);
    }
}
