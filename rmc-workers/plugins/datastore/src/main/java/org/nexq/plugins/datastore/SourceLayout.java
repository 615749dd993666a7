package org.nexq.plugins.datastore;

import java.util.Map;
import java.util.Optional;
import org.nexq.api.Import;

/** The queries that read either known layout of a nex-go server's DataStore, into columns of the same names. */
record SourceLayout(Import source) {
    static final String OBJECTS = "datastore.objects";
    static final String RATERS = "datastore.ratings";

    /** Of several objects that claim one slot, the newest has it. */
    private static final String SUPER_MARIO_MAKER = """
            permission AS access, permission_recipients::text[] AS readers, delete_permission AS update_access,
            delete_permission_recipients::text[] AS updaters, flag AS flags, period, 1 AS version, %s AS status, 0 AS referred_count,
            NULL::bigint AS expires_ms, CASE WHEN size > 0 THEN data_id || '.bin' END AS path,
            CASE WHEN rank() OVER (PARTITION BY owner, persistence_slot_id ORDER BY data_id DESC) = 1 THEN persistence_slot_id END AS slot""";

    private static final String REWORK = """
            access_permission AS access, access_permission_recipients::text[] AS readers, update_permission AS update_access,
            update_permission_recipients::text[] AS updaters, raw_flags AS flags, expiration_days AS period, version, status,
            %s AS referred_count, %s AS expires_ms, slot,
            CASE WHEN size > 0 THEN 'objects/' || lpad(data_id::text, 20, '0') || '_' || lpad(version::text, 10, '0') || '.bin' END AS path""";

    /** Each rating slot is eleven numbers in one text. */
    private static final String TOTALS = """
            SELECT data_id, array_agg(concat_ws(' ', slot, flag, internal_flag, lock_type, initial_value, range_min, range_max,
                period_hour, period_duration, total_value, count)) AS ratings FROM datastore.object_ratings GROUP BY data_id""";

    private static final String SUMS = """
            SELECT data_id, array_agg(concat_ws(' ', slot, raw_flags, raw_internal_flags, lock_type, initial_value, minimum_value,
                maximum_value, lock_period_hour, lock_period_duration, initial_value + coalesce(total, 0), coalesce(count, 0))) AS ratings
            FROM datastore.rating_settings LEFT JOIN (SELECT data_id, slot, sum(value) AS total, count(*) FROM datastore.ratings GROUP BY 1, 2) AS sums
                USING (data_id, slot) GROUP BY data_id""";

    Optional<String> objects() {
        Map<String, String> columns = source.columns(OBJECTS);
        if (columns.isEmpty()) {
            return Optional.empty();
        }
        boolean rework = columns.containsKey("access_permission");
        String own = rework
                ? REWORK.formatted(
                        or(columns, "reference_count", "reference_count", "0"),
                        or(columns, "expiration_date", millis("expiration_date"), "NULL::bigint"))
                : SUPER_MARIO_MAKER.formatted(
                        or(columns, "under_review", "CASE WHEN under_review THEN 2 ELSE 0 END", "0"));
        String ratings = has(rework ? "datastore.rating_settings" : "datastore.object_ratings")
                ? (rework ? SUMS : TOTALS)
                : "SELECT 0 AS data_id, NULL::text[] AS ratings";
        String slots = rework
                ? " LEFT JOIN (SELECT data_id, min(slot) AS slot FROM datastore.persistence_slots GROUP BY 1) AS slots USING (data_id)"
                : "";
        return Optional.of("""
                SELECT data_id, owner, size, name, data_type, meta_binary, refer_data_id, tags::text[], access_password, update_password,
                    %s AS created_ms, %s AS updated_ms, ratings, %s
                FROM datastore.objects LEFT JOIN (%s) AS rated USING (data_id)%s
                WHERE deleted IS NOT TRUE AND (upload_completed IS NOT FALSE OR size = 0) ORDER BY data_id
                """.formatted(millis("creation_date"), millis("update_date"), own, ratings, slots));
    }

    /** Only the newer layout knows who has rated. */
    Optional<String> raters() {
        if (!has(RATERS) || !has("datastore.rating_settings")) {
            return Optional.empty();
        }
        String locks = has("datastore.rating_locks")
                ? "SELECT data_id, slot, pid, max(" + millis("locked_until")
                        + ") AS locked_ms FROM datastore.rating_locks GROUP BY 1, 2, 3"
                : "SELECT 0 AS data_id, 0 AS slot, 0 AS pid, 0 AS locked_ms";
        return Optional.of("""
                SELECT data_id, slot, pid, last_value, total, count, locked_ms, owner, %s AS created_ms
                FROM (SELECT data_id, slot, pid, max(value) AS last_value, sum(value) AS total, count(*) FROM datastore.ratings GROUP BY 1, 2, 3) AS given
                LEFT JOIN (%s) AS locks USING (data_id, slot, pid) JOIN datastore.objects USING (data_id) WHERE deleted IS NOT TRUE
                """.formatted(millis("creation_date"), locks));
    }

    private boolean has(String table) {
        return !source.columns(table).isEmpty();
    }

    private static String or(Map<String, String> columns, String column, String ifPresent, String otherwise) {
        return columns.containsKey(column) ? ifPresent : otherwise;
    }

    private static String millis(String column) {
        return "(extract(epoch FROM " + column + ") * 1000)::bigint";
    }
}
