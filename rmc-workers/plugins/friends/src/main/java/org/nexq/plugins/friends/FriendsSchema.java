package org.nexq.plugins.friends;

import org.jspecify.annotations.Nullable;
import org.nexq.api.store.Migration;
import org.nexq.model.Codec;
import org.nexq.model.Encoding;
import org.nexq.model.NexVersion;

/** The plugin's tables. A column of bytes holds one of the consoles' own structures, or is NULL until they have sent it. */
final class FriendsSchema {
    static final Migration FIRST = Migration.of(1, """
        CREATE TABLE friends_players (
            pid BIGINT NOT NULL, console TEXT NOT NULL, name TEXT NOT NULL DEFAULT '', local_code BIGINT NOT NULL DEFAULT 0,
            mii BYTEA, mii_changed BIGINT NOT NULL DEFAULT 0, profile BYTEA, favorite BYTEA,
            show_online BOOLEAN NOT NULL DEFAULT TRUE, show_game BOOLEAN NOT NULL DEFAULT TRUE,
            refuse_requests BOOLEAN NOT NULL DEFAULT FALSE, comment TEXT NOT NULL DEFAULT '',
            comment_changed BIGINT NOT NULL DEFAULT 0, last_online BIGINT NOT NULL DEFAULT 0, PRIMARY KEY (pid, console));
        CREATE INDEX friends_players_by_name ON friends_players (name);
        CREATE INDEX friends_players_by_local_code ON friends_players (local_code);
        CREATE TABLE friends_entries (
            pid BIGINT NOT NULL, console TEXT NOT NULL, friend BIGINT NOT NULL, since BIGINT NOT NULL, PRIMARY KEY (pid, console, friend));
        CREATE INDEX friends_entries_by_friend ON friends_entries (friend, console, pid);
        CREATE TABLE friends_requests (
            id ${id}, sender BIGINT NOT NULL, recipient BIGINT NOT NULL, message TEXT NOT NULL, title BIGINT NOT NULL,
            title_version INTEGER NOT NULL, sent BIGINT NOT NULL, expires BIGINT NOT NULL, received BOOLEAN NOT NULL,
            UNIQUE (sender, recipient));
        CREATE INDEX friends_requests_by_recipient ON friends_requests (recipient, id);
        CREATE INDEX friends_requests_by_expiry ON friends_requests (expires);
        CREATE TABLE friends_blocks (
            pid BIGINT NOT NULL, blocked BIGINT NOT NULL, title BIGINT NOT NULL, title_version INTEGER NOT NULL,
            since BIGINT NOT NULL, PRIMARY KEY (pid, blocked));
        """);

    /** Version 1 of the stored format. Its pids have 64 bits, whatever the game's have. */
    private static final Encoding ENCODING =
            Encoding.of(new NexVersion(1, 1, 0)).withPidSize(8).withStructureHeaders(true);

    private FriendsSchema() {}

    static <T> byte[] encode(Class<T> type, T value) {
        return Codec.of(type).encode(value, ENCODING);
    }

    static <T> T decode(byte @Nullable [] stored, Class<T> type, T absent) {
        return stored == null ? absent : Codec.of(type).decode(stored, ENCODING);
    }
}
