package org.nexq.plugins.datastore;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** The rating slots, and each player's part in them. Whoever changes them holds the lock. */
record Ratings(ObjectTable objects) {
    static final int PLAYERS_SLOTS = 16;
    static final int ALL_SLOTS = 32;

    private static final int REPLACES = 0x4;
    private static final int NO_NEGATIVES = 0x8;
    private static final int NOT_BY_OWNER = 0x10;
    private static final int HAS_MIN = 0x2;
    private static final int HAS_MAX = 0x4;
    private static final int FIRST_OF_MONTH = -17;
    private static final String IN_SLOT = " WHERE data_id = ? AND slot = ?";

    /** What one player has added to a slot. */
    record Rater(long dataId, int slot, int lastValue, long total, long count, Instant lockedUntil) {
        static final String SELECT =
                "SELECT data_id, slot, last_value, total, rating_count, locked_until FROM datastore_raters";
    }

    void addSlot(long id, int slot, RatingRules rules) {
        addSlot(id, slot, rules, rules.initialValue(), 0);
    }

    void addSlot(long id, int slot, RatingRules rules, long total, long count) {
        objects.update(
                "INSERT INTO datastore_ratings VALUES (?) ON CONFLICT DO NOTHING",
                List.of(
                        id,
                        slot,
                        rules.flags(),
                        rules.rangeFlags(),
                        rules.lockType(),
                        rules.initialValue(),
                        rules.min(),
                        rules.max(),
                        (int) rules.lockHour(),
                        (int) rules.lockDuration(),
                        total,
                        count,
                        average(total, count)));
    }

    Optional<RatingInfo> find(long id, int slot) {
        return objects.query("SELECT total, rating_count, initial_value FROM datastore_ratings" + IN_SLOT, id, slot)
                .first(RatingInfo.class);
    }

    RatingInfo get(long id, int slot) {
        return find(id, slot).orElseThrow(() -> Refusal.NOT_FOUND.because("the object has no such rating slot"));
    }

    Optional<Rater> rater(long id, int slot, long pid) {
        return objects.query(Rater.SELECT + IN_SLOT + " AND pid = ?", id, slot, pid)
                .first(Rater.class);
    }

    RatingInfo rate(long pid, StoredObject object, int slot, int sent) {
        RatingInfo before = get(object.id(), slot);
        RatingRules rules = rules(object.id(), slot);
        Rater last = rater(object.id(), slot, pid).orElse(new Rater(object.id(), slot, 0, 0, 0, Instant.EPOCH));
        int value = (rules.flags() & NO_NEGATIVES) == 0 ? sent : Math.max(0, sent);
        Refusal.NOT_ALLOWED.unless(
                (rules.flags() & NOT_BY_OWNER) == 0 || object.owner() != pid, "the owner may not rate it");
        Refusal.NOT_ALLOWED.unless(!last.lockedUntil.isAfter(objects.now()), "the player may not rate it again yet");
        Limits.require(
                ((rules.rangeFlags() & HAS_MIN) == 0 || value >= rules.min())
                        && ((rules.rangeFlags() & HAS_MAX) == 0 || value <= rules.max()),
                "the rating is out of the slot's range");

        boolean replaces = (rules.flags() & REPLACES) != 0;
        var next = new Rater(
                object.id(),
                slot,
                value,
                replaces ? value : last.total + value,
                replaces ? 1 : last.count + 1,
                lockedUntil(rules));
        objects.update("DELETE FROM datastore_raters" + IN_SLOT + " AND pid = ?", object.id(), slot, pid);
        addRater(pid, next);
        return add(object.id(), slot, before, next.total - last.total, next.count - last.count);
    }

    /** Returns 0 if the player has a row already. It leaves the slot's total as it is. */
    int addRater(long pid, Rater rater) {
        return objects.update(
                "INSERT INTO datastore_raters VALUES (?) ON CONFLICT DO NOTHING",
                List.of(rater.dataId, rater.slot, pid, rater.lastValue, rater.total, rater.count, rater.lockedUntil));
    }

    void reset(long id, int slot) {
        RatingInfo before = get(id, slot);
        objects.update("DELETE FROM datastore_raters" + IN_SLOT, id, slot);
        add(id, slot, before, before.initialValue() - before.total(), -before.count());
    }

    /** Takes a player's ratings out of a slot. */
    void withdraw(long pid, Rater rater) {
        objects.update("DELETE FROM datastore_raters" + IN_SLOT + " AND pid = ?", rater.dataId, rater.slot, pid);
        add(rater.dataId, rater.slot, get(rater.dataId, rater.slot), -rater.total, -rater.count);
    }

    private RatingInfo add(long id, int slot, RatingInfo before, long total, long count) {
        var after = new RatingInfo(before.total() + total, Math.max(0, before.count() + count), before.initialValue());
        objects.update(
                "UPDATE datastore_ratings SET total = ?, rating_count = ?, average = ?" + IN_SLOT,
                after.total(),
                after.count(),
                average(after.total(), after.count()),
                id,
                slot);
        return after;
    }

    private RatingRules rules(long id, int slot) {
        return objects.query("SELECT * FROM datastore_ratings" + IN_SLOT, id, slot)
                .first(row -> new RatingRules(
                        row.getInt("flags"),
                        row.getInt("range_flags"),
                        row.getInt("lock_type"),
                        row.getLong("initial_value"),
                        row.getInt("min_value"),
                        row.getInt("max_value"),
                        (byte) row.getInt("lock_hour"),
                        (short) row.getInt("lock_duration")))
                .orElseThrow();
    }

    private Instant lockedUntil(RatingRules rules) {
        Instant now = objects.now();
        return switch (rules.lockType()) {
            case 0 -> Instant.EPOCH;
            case 1 -> now.plusSeconds(rules.lockDuration());
            case 2 ->
                unlockDay(LocalDate.ofInstant(now, ZoneOffset.UTC), rules.lockDuration())
                        .atStartOfDay()
                        .plusHours(rules.lockHour())
                        .toInstant(ZoneOffset.UTC);
            default -> StoredObject.FOREVER;
        };
    }

    private static LocalDate unlockDay(LocalDate today, int duration) {
        if (duration == FIRST_OF_MONTH) {
            return today.withDayOfMonth(1).plusMonths(1);
        }
        return duration < 0 ? today.with(DayOfWeek.SUNDAY).minusDays(duration) : today.plusDays(duration);
    }

    private static double average(long total, long count) {
        return count == 0 ? 0 : (double) total / count;
    }
}
