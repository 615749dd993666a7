package org.nexq.system.pool;

import org.junit.jupiter.api.Tag;

@Tag("long")
class LongRedeployTest extends RedeployTest {
    @Override
    int mostWorkers() {
        return 8;
    }

    @Override
    int reloads() {
        return 10;
    }
}
