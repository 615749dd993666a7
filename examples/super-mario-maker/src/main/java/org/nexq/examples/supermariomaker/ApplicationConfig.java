package org.nexq.examples.supermariomaker;

import java.util.List;
import java.util.Map;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.U32;

/** The lists that the game reads as it starts, such as its limits and banned words. They are the plugin's settings. */
@Protocol(id = 115, name = "DataStore")
record ApplicationConfig(Map<Long, List<Long>> numbers, Map<Long, List<String>> strings) {
    @Method(61)
    List<@U32 Long> getApplicationConfig(@U32 long id) {
        return numbers.getOrDefault(id, List.of());
    }

    @Method(74)
    List<String> getApplicationConfigString(@U32 long id) {
        return strings.getOrDefault(id, List.of());
    }
}
