package org.nexq.internal.front;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ResourcesTest {
    private final Resources resources = new Resources();
    private final List<String> closed = new ArrayList<>();

    @BeforeEach
    void open() {
        resources.addTransferable(() -> closed.add("lanes"));
        resources.add(() -> closed.add("log"));
        resources.addTransferable(() -> closed.add("network"));
        resources.add(() -> closed.add("admin port"));
    }

    @Test
    void aStopClosesEverythingOnceInReverseOrder() {
        resources.closeAll();
        resources.closeAll();

        assertThat(closed).containsExactly("admin port", "network", "log", "lanes");
    }

    @Test
    void aHandoverLeavesOpenWhatTheNewFrontUses() {
        resources.forgetTransferred();
        resources.closeAll();

        assertThat(closed).containsExactly("admin port", "log");
    }
}
