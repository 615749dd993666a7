package org.nexq.plugins.datastore;

import java.util.List;
import java.util.Set;

/** The protocol's own limits. What breaks one is an invalid argument. */
final class Limits {
    /** The items of a batch, the results of a search, and the recipients of a permission. */
    static final int BATCH = 100;

    private static final int NAME = 64;
    private static final int META_BINARY = 1024;
    private static final int TAGS = 16;
    private static final int TAG = 24;
    private static final int DAYS = 365;
    private static final int LOCK_TYPES = 4;

    private Limits() {}

    static void require(boolean condition, String reason) {
        Refusal.INVALID_ARGUMENT.unless(condition, reason);
    }

    static void requireBatch(List<?> items) {
        require(items.size() <= BATCH, "a list has more than 100 items");
    }

    static void requireName(String name) {
        require(isText(name, NAME), "the name has over 64 characters, or a NUL");
    }

    static void requireMetaBinary(byte[] bytes) {
        require(bytes.length <= META_BINARY, "the meta binary has over 1,024 bytes");
    }

    static void requireTags(List<String> tags) {
        require(
                tags.size() <= TAGS && Set.copyOf(tags).size() == tags.size(),
                "there are over 16 tags, or one comes twice");
        require(tags.stream().allMatch(tag -> isText(tag, TAG)), "a tag has over 24 characters, or a NUL");
    }

    static void requirePeriod(int days) {
        require(days >= 1 && days <= DAYS, "the period is not from 1 to 365 days");
    }

    static void requireDataType(int type) {
        require(type >= 0 && type < SearchParam.ANY_TYPE, "the type is not from 0 to 65534");
    }

    static void requireSlot(int slot, int slots) {
        require(slot >= 0 && slot < slots, "the slot is not from 0 to " + (slots - 1));
    }

    static void requireRules(int slot, int slots, RatingRules rules) {
        requireSlot(slot, slots);
        require(rules.lockType() < LOCK_TYPES, "the lock type is unknown");
    }

    /** PostgreSQL cannot store a NUL in text. */
    private static boolean isText(String text, int maxCharacters) {
        return text.codePointCount(0, text.length()) <= maxCharacters && text.indexOf(0) < 0;
    }
}
