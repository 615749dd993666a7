package org.nexq.plugins.friends;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.nexq.api.Context;
import org.nexq.model.DateTime;
import org.nexq.model.Pid;

/**
 * Wii U players' friend requests. One that has been cancelled or turned down counts as expired, and its row stays for a day,
 * so that a repeated request can be told from a first one.
 */
record RequestTable(Context context) {
    private static final Duration LIFETIME = Duration.ofDays(29);
    private static final Duration REMEMBERED = Duration.ofDays(1);
    private static final String COLUMNS =
            "id, sender, recipient, message, title, title_version, sent, expires, received";

    /** A blocked sender is not told of the block, so their request is stored, and its recipient never sees it. */
    private static final String FOR_RECIPIENT =
            "recipient = ? AND NOT EXISTS (SELECT 1 FROM friends_blocks WHERE pid = recipient AND blocked = sender)";

    record Request(
            long id,
            @Pid long sender,
            @Pid long recipient,
            String message,
            GameKey game,
            Instant sent,
            Instant expires,
            boolean received) {
        WiiU.FriendRequest shownWith(Player other) {
            return new WiiU.FriendRequest(
                    other.nnaInfo().basic(),
                    new WiiU.FriendRequestMessage(
                            id,
                            received && other.pid() == sender,
                            1,
                            message,
                            0,
                            "",
                            game,
                            DateTime.NEVER,
                            DateTime.of(expires)),
                    DateTime.of(sent));
        }
    }

    List<Request> sentBy(long pid) {
        return open("sender = ?", pid);
    }

    List<Request> receivedBy(long pid) {
        return open(FOR_RECIPIENT, pid);
    }

    /** Also those that are closed, or hidden from their recipient. */
    List<Request> storedWith(String column, long pid) {
        return context.sql()
                .readOnly()
                .query("SELECT " + COLUMNS + " FROM friends_requests WHERE " + column + " = ? ORDER BY id", pid)
                .list(Request.class);
    }

    Optional<Request> received(long pid, long id) {
        return open(FOR_RECIPIENT + " AND id = ?", pid, id).stream().findAny();
    }

    Optional<Request> between(long sender, long recipient) {
        return open("sender = ? AND recipient = ?", sender, recipient).stream().findAny();
    }

    /** Deletes a request, open or not, and returns whether there was one. */
    boolean forget(long sender, long recipient) {
        return context.sql()
                        .update("DELETE FROM friends_requests WHERE sender = ? AND recipient = ?", sender, recipient)
                > 0;
    }

    Request add(long sender, long recipient, String message, GameKey game) {
        Instant now = context.clock().instant();
        return context.sql()
                .query(
                        "INSERT INTO friends_requests (sender, recipient, message, title, title_version, sent, expires, received) VALUES (?, ?, ?, ?, ?, ?, ?, FALSE) RETURNING "
                                + COLUMNS,
                        sender,
                        recipient,
                        message,
                        game.titleId(),
                        game.version(),
                        now,
                        now.plus(LIFETIME))
                .one(Request.class);
    }

    void close(Request request) {
        // A second earlier, so that it is closed for a node whose clock is a little behind.
        context.sql()
                .update(
                        "UPDATE friends_requests SET expires = ? WHERE id = ?",
                        context.clock().instant().minusSeconds(1),
                        request.id);
    }

    void markReceived(long pid, List<Long> ids) {
        context.sql().update("UPDATE friends_requests SET received = TRUE WHERE recipient = ? AND id IN (?)", pid, ids);
    }

    void deleteOld() {
        context.sql()
                .update(
                        "DELETE FROM friends_requests WHERE expires < ?",
                        context.clock().instant().minus(REMEMBERED));
    }

    /** Returns the newest, as many as a console holds. */
    private List<Request> open(String condition, Object... arguments) {
        return context.sql()
                .readOnly()
                .query(
                        "SELECT " + COLUMNS + " FROM friends_requests WHERE " + condition
                                + " AND expires > ? ORDER BY id DESC LIMIT " + FriendTable.MAX_FRIENDS,
                        Stream.concat(
                                        Stream.of(arguments),
                                        Stream.of(context.clock().instant()))
                                .toArray())
                .list(Request.class);
    }
}
