package org.nexq.plugins.utility;

import java.util.Map;
import java.util.stream.Stream;

/**
 * @param integers the answers of GetIntegerSettings, by index and then by key
 * @param strings the answers of GetStringSettings, likewise
 * @param maxUniqueIds how many a player may acquire, and how many may be associated with one
 */
record UtilitySettings(
        Map<Long, Map<Integer, Integer>> integers, Map<Long, Map<Integer, String>> strings, int maxUniqueIds) {
    static final UtilitySettings DEFAULTS = new UtilitySettings(Map.of(), Map.of(), 1000);

    UtilitySettings {
        Stream.concat(integers.values().stream(), strings.values().stream())
                .flatMap(section -> section.keySet().stream())
                .filter(key -> key >>> 16 != 0)
                .findFirst()
                .ifPresent(key -> {
                    throw new IllegalArgumentException("a setting's key must be from 0 to 65535, not " + key);
                });
        if (maxUniqueIds < 1) {
            throw new IllegalArgumentException("max-unique-ids must be at least 1");
        }
    }
}
