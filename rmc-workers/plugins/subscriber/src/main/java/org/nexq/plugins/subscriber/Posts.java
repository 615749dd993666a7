package org.nexq.plugins.subscriber;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.RateLimit;
import org.nexq.api.store.Sql;
import org.nexq.model.DateTime;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;
import org.nexq.model.U64;

/**
 * Posts under topics, of which the newest 100 can be read. A player's oldest posts give way to their newer ones, so
 * nobody can push all others out of a topic.
 */
@Protocol(id = SubscriberPlugin.PROTOCOL, name = "Subscriber", restartable = true)
record Posts(Context context, RateLimit rate) {
    private static final int READABLE = 100;
    private static final int PER_PLAYER = 1000;
    private static final int PER_PLAYER_AND_TOPIC = 20;
    private static final int MAX_TOPICS = 10;
    private static final int MAX_TOPIC = 128;
    private static final int MAX_MESSAGE = 140;
    private static final int MAX_DATA = 256;

    private record Post(long id, String message, byte[] data, long pid, Instant posted) {}

    private record Topic(long postId, String topic) {}

    @Method(value = 1, nonBlocking = true)
    void hello() {}

    @Method(2)
    @U64
    long postContent(Call call, Content.Param post) {
        List<String> topics = post.topics().stream().distinct().toList();
        if (topics.isEmpty()
                || topics.size() > MAX_TOPICS
                || topics.stream().anyMatch(topic -> topic.length() > MAX_TOPIC || topic.contains("\0"))) {
            throw Statuses.invalid("a post has 1 to 10 topics of up to 128 characters");
        } else if (post.message().codePointCount(0, post.message().length()) > MAX_MESSAGE
                || post.data().length > MAX_DATA) {
            throw Statuses.invalid("a post has at most 140 characters and 256 bytes");
        }
        rate.acquire(call.caller());
        long pid = call.caller().pid();
        Sql sql = lock(pid);
        long id = sql.query(
                        "INSERT INTO subscriber_posts (pid, message, data, posted) VALUES (?, ?, ?, ?) RETURNING id",
                        pid,
                        post.message(),
                        post.data(),
                        context.clock().instant())
                .one(long.class);
        for (String topic : topics) {
            sql.update("INSERT INTO subscriber_topics VALUES (?, ?)", id, topic);
            sql.query(
                            "SELECT id FROM subscriber_posts WHERE pid = ? AND EXISTS (SELECT 1 FROM subscriber_topics WHERE post_id = id AND topic = ?) ORDER BY id DESC LIMIT 1 OFFSET ?",
                            pid,
                            topic,
                            PER_PLAYER_AND_TOPIC)
                    .first(Long.class)
                    .ifPresent(oldest -> remove(sql, oldest, List.of(topic)));
        }
        sql.update(
                "DELETE FROM subscriber_posts WHERE id = (SELECT id FROM subscriber_posts WHERE pid = ? ORDER BY id DESC LIMIT 1 OFFSET ?)",
                pid,
                PER_PLAYER);
        return id;
    }

    @Method(3)
    List<Content> getContent(Content.Query query) {
        return contents(context
                .sql()
                .readOnly()
                .query(
                        "SELECT post_id FROM subscriber_topics WHERE topic = ? AND post_id >= ? ORDER BY post_id DESC LIMIT ?",
                        query.topic(),
                        query.minimumId(),
                        READABLE)
                .list(Long.class)
                .stream()
                .skip(query.offset())
                .limit(query.size())
                .toList());
    }

    /** No source gives the request. Games need only the empty reply, and nothing else of following is served. */
    @Method(value = 5, nonBlocking = true)
    void unfollowAllAndFollow() {}

    @Method(11)
    void deleteContent(Call call, @Max(MAX_TOPICS) List<String> topics, @U64 long id) {
        Sql sql = lock(call.caller().pid());
        if (sql.query(
                        "SELECT 1 FROM subscriber_posts WHERE id = ? AND pid <> ?",
                        id,
                        call.caller().pid())
                .exists()) {
            throw new NexException(ResultCode.named("Subscriber::PermissionDenied"), "the post is another player's");
        }
        remove(sql, id, topics);
    }

    @Method(12)
    List<List<Content>> getContentMulti(@Max(MAX_TOPICS) List<Content.Query> queries) {
        return queries.stream().map(this::getContent).toList();
    }

    List<Content> export(long pid) {
        return contents(context.sql()
                .readOnly()
                .query("SELECT id FROM subscriber_posts WHERE pid = ?", pid)
                .list(Long.class));
    }

    void erase(long pid) {
        lock(pid).update("DELETE FROM subscriber_posts WHERE pid = ?", pid);
    }

    private static void remove(Sql sql, long id, List<String> topics) {
        sql.update("DELETE FROM subscriber_topics WHERE post_id = ? AND topic IN (?)", id, topics);
        sql.update(
                "DELETE FROM subscriber_posts WHERE id = ? AND NOT EXISTS (SELECT 1 FROM subscriber_topics WHERE post_id = id)",
                id);
    }

    private List<Content> contents(List<Long> ids) {
        Sql sql = context.sql().readOnly();
        Map<Long, List<String>> topics = sql
                .query("SELECT post_id, topic FROM subscriber_topics WHERE post_id IN (?) ORDER BY topic", ids)
                .list(Topic.class)
                .stream()
                .collect(Collectors.groupingBy(Topic::postId, Collectors.mapping(Topic::topic, Collectors.toList())));
        return sql
                .query(
                        "SELECT id, message, data, pid, posted FROM subscriber_posts WHERE id IN (?) ORDER BY id DESC",
                        ids)
                .list(Post.class)
                .stream()
                .map(post -> new Content(
                        post.id,
                        post.message,
                        post.data,
                        post.pid,
                        topics.getOrDefault(post.id, List.of()),
                        DateTime.of(post.posted)))
                .toList();
    }

    private Sql lock(long pid) {
        context.sql().lock("subscriber:" + pid);
        return context.sql();
    }
}
