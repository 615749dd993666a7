package org.nexq.internal.front.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.nexq.internal.front.admin.Snapshots.method;
import static org.nexq.internal.front.admin.Snapshots.overloaded;
import static org.nexq.internal.front.admin.Snapshots.with;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.nexq.internal.status.Activity;
import org.nexq.internal.status.FrontStatus;

class ActivityTest {
    private final Activity activity = Activity.between(overloaded(10), overloaded(12));

    @Test
    void turnsCountsIntoRatesAndAverages() {
        assertThat(activity.totals())
                .isEqualTo(new Activity.Totals(12, 10, 120, 4, 1100, 0, 0, 175.0, 248.5, 200.0, 25));
        assertThat(activity.workers().get(0).cpu()).isEqualTo(50);
        assertThat(activity.pools().get(0).growth()).isEqualTo(10);
    }

    @Test
    void blamesTheMethodThatHoldsTheThreadsNotTheOneThatWaitsMost() {
        assertThat(activity.methods()).extracting(Activity.Method::name).containsExactly("Game.Sleep", "Game.Echo");
        assertThat(activity.methods().get(0).load()).isEqualTo(4);
        assertThat(activity.alerts(overloaded(12)))
                .containsExactly(
                        "Pool default is behind: 120 waiting and growing. Game.Sleep takes 100% of its handler time.");
    }

    @Test
    void blamesAHandlerThatNeverReturns() {
        FrontStatus before =
                with(overloaded(1), List.of(), List.of(method("Game.Echo", 0, 0, 1), method("Game.Stuck", 0, 3, 0)));
        FrontStatus after =
                with(overloaded(2), List.of(), List.of(method("Game.Echo", 500, 0, 1), method("Game.Stuck", 0, 3, 0)));

        assertThat(Activity.between(before, after).methods())
                .extracting(Activity.Method::load)
                .containsExactly(3.0, 0.5);
    }

    @Test
    void hasNoLatencyWhenNoCallEnded() {
        Activity.Totals totals = Activity.between(overloaded(5), overloaded(5)).totals();

        assertThat(totals.callRate()).isZero();
        assertThat(totals.p99Ms()).isNull();
    }

    @Test
    void historyKeepsAQuarterOfAnHourAtOnePointASecond() {
        DashboardHistory history = new DashboardHistory();
        for (int second = 0; second < 2000; second++) {
            history.add(overloaded(second), second * 1000L);
            history.add(overloaded(second), second * 1000L + 1);
        }

        assertThat(history.view(overloaded(2000), 2_000_000, 0).points()).hasSize(901);
        assertThat(history.view(overloaded(2000), 2_000_000, 1_998_000).points())
                .hasSize(2);
    }
}
