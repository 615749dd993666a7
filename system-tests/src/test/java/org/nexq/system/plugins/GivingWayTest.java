package org.nexq.system.plugins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.nexq.api.Method;
import org.nexq.api.Plugin;
import org.nexq.api.Protocol;
import org.nexq.api.Setup;
import org.nexq.api.UniqueIds;
import org.nexq.client.NexClient;
import org.nexq.model.NexReader;
import org.nexq.plugins.ranking.RankingPlugin;
import org.nexq.system.harness.Command;
import org.nexq.system.harness.PluginJar;
import org.nexq.system.harness.RealServer;
import org.nexq.system.shares.RankingCalls;

/** A stock plugin, or a part of one, gives way to a user's jar. */
class GivingWayTest {
    private static final byte[] NOTHING = new byte[0];

    /** Claims one method and the hook of the stock {@code utility}. */
    public static final class Slots implements Plugin {
        @Protocol(id = 110)
        static final class Service {
            @Method(1)
            String acquire() {
                return "slot";
            }
        }

        @Override
        public String name() {
            return "slots";
        }

        @Override
        public void setup(Setup setup) {
            setup.serve(new Service());
            setup.provide(UniqueIds.class, ids -> Map.of(7L, 1L));
        }
    }

    @Test
    void inCheckAcrossPoolsAndThroughReloads() throws IOException {
        try (RealServer server = RealServer.builder()
                        .plugins("auth", "ranking", "utility")
                        .set("pools.game.plugins=[slots]")
                        .plugin("slots", PluginJar.of(Slots.class))
                        .start();
                NexClient player = server.login(0)) {
            assertThat(textOf(player, 110, 1)).isEqualTo("slot");
            assertThat(player.call(110, 6, NOTHING)).as("a stock method").hasSize(4);
            assertThatThrownBy(() -> RankingCalls.upload(player, 1, 50, 7)).hasMessageContaining("InvalidUniqueId");
            RankingCalls.upload(player, 1, 50, 0);
            RankingCalls.changeAllAttributes(player, 3, 0);
            server.awaitLog("The stock plugin utility gives way to slots for the method 110:1, the hook UniqueIds");

            var copy = server.deploy("my-ranking", PluginJar.of(RankingPlugin.class));
            Command check = server.nexq("check").exitsWith(0);
            assertThat(check.err().lines().filter(line -> line.contains("gives way")))
                    .hasSize(2)
                    .anyMatch(line -> line.contains("The stock plugin ranking gives way"));
            assertThat(check.out()).contains("plugins: auth, ranking, utility, slots.");
            server.nexq("reload").exitsWith(0);
            assertThat(textOf(player, 112, 1)).isEqualTo("my own");
            assertThatThrownBy(() -> RankingCalls.topTen(player, 1)).hasMessageContaining("NotImplemented");

            Files.delete(copy);
            server.nexq("reload").exitsWith(0);
            assertThat(RankingCalls.topTen(player, 1)).singleElement().satisfies(rank -> {
                assertThat(rank.score()).isEqualTo(50);
                assertThat(rank.groups()).containsExactly(3, 3, 3, 3);
            });
        }
    }

    private static String textOf(NexClient player, int protocol, int method) {
        return new NexReader(player.call(protocol, method, NOTHING), player.encoding()).string();
    }

    @Test
    void aPluginNamedFriendsKeepsItsTablesBesideTheStockOnes() throws IOException {
        try (RealServer server = RealServer.builder()
                        .plugins("auth", "secure", "friends")
                        .plugin("friends", PluginJar.of(OwnFriends.class))
                        .start();
                NexClient player = server.login(0)) {
            assertThat(textOf(player, 160, 1)).isEqualTo("1 links");
            assertThatThrownBy(() -> player.call(101, 15, NOTHING)).hasMessageContaining("NotImplemented");

            Files.delete(server.deploy("friends", PluginJar.of(OwnFriends.class)));
            server.nexq("reload").exitsWith(0);
            assertThat(player.call(101, 15, NOTHING)).hasSize(4);
            server.deploy("friends", PluginJar.of(OwnFriends.class));
            server.nexq("reload").exitsWith(0);
            assertThat(textOf(player, 160, 1)).isEqualTo("2 links");
        }
    }
}
