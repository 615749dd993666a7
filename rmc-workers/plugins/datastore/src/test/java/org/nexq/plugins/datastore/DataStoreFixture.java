package org.nexq.plugins.datastore;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.nexq.api.Friends;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;
import org.nexq.api.store.SqlDialect;
import org.nexq.model.NexException;
import org.nexq.testkit.TestPlayer;
import org.nexq.testkit.TestServer;
import org.nexq.testsupport.TemporaryPostgres;

/** The plugin on either database. Among the pids 1000 to 1019, those that end in the same digit are friends. */
abstract class DataStoreFixture {
    static final byte[] FILE = {1, 2, 3};

    @Parameter
    SqlDialect dialect;

    @RegisterExtension
    final TestServer server = TestServer.of(new DataStorePlugin(), new Hooks());

    private static final class Hooks implements Plugin {
        @Override
        public String name() {
            return "hooks";
        }

        @Override
        public void setup(Setup setup) {
            setup.provide(Friends.class, pid -> Set.of(1000 + pid % 10, 1010 + pid % 10));
        }
    }

    @BeforeEach
    void chooseDatabase() {
        if (dialect == SqlDialect.POSTGRESQL) {
            server.set("store.url", TemporaryPostgres.shared().newDatabase());
        }
    }

    static PostParam param(int size, int flags, int slot, RatingRules... rules) {
        List<RatingSlot> slots = IntStream.range(0, rules.length)
                .mapToObj(i -> new RatingSlot((byte) i, rules[i]))
                .toList();
        return new PostParam(
                size,
                "",
                1,
                new byte[0],
                Permission.PUBLIC,
                Permission.PUBLIC,
                flags,
                1,
                0,
                List.of(),
                slots,
                new PersistenceInitParam(slot, true),
                Optional.empty());
    }

    static PostInfo prepare(TestPlayer player, int size, int flags, int slot) {
        return player.call("PreparePostObject", param(size, flags, slot)).as(PostInfo.class);
    }

    long post(TestPlayer player, byte[] file, int flags, int slot) {
        PostInfo info = prepare(player, file.length, flags, slot);
        server.upload(info.url(), file);
        player.call("CompletePostObject", new CompletePostParam(info.dataId(), true));
        return info.dataId();
    }

    static MetaInfo meta(TestPlayer player, long id) {
        return player.call("GetMeta", new GetMetaParam(id, PersistenceTarget.NONE, MetaInfo.EVERYTHING, 0))
                .as(MetaInfo.class);
    }

    static String url(TestPlayer player, long id) {
        return player.call("PrepareGetObject", new GetParam(id, 0, PersistenceTarget.NONE, 0, Optional.empty()))
                .as(GetInfo.class)
                .url();
    }

    long count(String table) {
        return server.sql(sql -> sql.query("SELECT count(*) FROM " + table).one(long.class));
    }

    static void assertRefused(String error, Runnable call) {
        assertThatThrownBy(call::run).isInstanceOf(NexException.class).hasMessageContaining("::" + error);
    }
}
