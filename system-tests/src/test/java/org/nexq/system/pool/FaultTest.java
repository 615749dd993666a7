package org.nexq.system.pool;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.nexq.system.pool.Saboteur.Fault;

@EnabledOnOs(value = OS.LINUX, disabledReason = "reads /proc")
class FaultTest {
    @Test
    void noFaultDisconnectsAClientRunsAHandlerTwiceFailsAnUnstartedCallOrHidesACommit() throws Exception {
        FaultRun.of(FaultRun.server(), true, (saboteur, random) -> {
            List<Fault> faults = new ArrayList<>(List.of(Fault.values()));
            Collections.shuffle(faults, random);
            for (Fault fault : faults) {
                Thread.sleep(random.nextInt(300));
                saboteur.inflict(fault);
            }
        });
    }
}
