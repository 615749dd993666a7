package org.nexq.plugins.subscriber;

import java.time.Duration;
import java.util.List;
import org.nexq.api.Notifications;
import org.nexq.api.PlayerData;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;
import org.nexq.api.store.Migration;

/** Keeps players' statuses, which their {@link Friends} hear of, and short posts under topics. */
public final class SubscriberPlugin implements Plugin {
    static final int PROTOCOL = 121;

    /** @param keyedStatuses whether each value of a status travels with its key, as in Luigi's Mansion 3 */
    record Settings(boolean keyedStatuses) {}

    record Export(List<Statuses.Saved> status, List<Content> posts) {}

    private record Stored(Statuses statuses, Posts posts) implements PlayerData {
        @Override
        public Export export(long pid) {
            return new Export(statuses.export(pid), posts.export(pid));
        }

        @Override
        public boolean erase(long pid) {
            statuses.erase(pid);
            posts.erase(pid);
            return false;
        }
    }

    @Override
    public String name() {
        return "subscriber";
    }

    @Override
    public void setup(Setup setup) {
        Duration minute = Duration.ofMinutes(1);
        Statuses statuses = new Statuses(
                setup.context(), setup.push(Notifications.class), setup.rateLimit("statuses", 120, minute));
        Posts posts = new Posts(setup.context(), setup.rateLimit("posts", 30, minute));
        setup.migrations(Migration.of(1, """
        CREATE TABLE subscriber_statuses (
            pid BIGINT NOT NULL, status_key INTEGER NOT NULL, data BYTEA NOT NULL, PRIMARY KEY (pid, status_key));
        CREATE TABLE subscriber_posts (
            id ${id}, pid BIGINT NOT NULL, message TEXT NOT NULL, data BYTEA NOT NULL, posted BIGINT NOT NULL);
        CREATE INDEX subscriber_posts_by_pid ON subscriber_posts (pid, id);
        CREATE TABLE subscriber_topics (
            post_id BIGINT NOT NULL REFERENCES subscriber_posts ON DELETE CASCADE, topic TEXT NOT NULL, PRIMARY KEY (post_id, topic));
        CREATE INDEX subscriber_topics_by_topic ON subscriber_topics (topic, post_id);
        """));
        setup.serve(posts);
        setup.serve(
                setup.settings(new Settings(false)).keyedStatuses()
                        ? new KeyedStatusMethods(statuses)
                        : new StatusMethods(statuses));
        setup.playerData(new Stored(statuses, posts));
    }
}
