package org.nexq.plugins.friends;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.nexq.api.Context;
import org.nexq.api.Import;
import org.nexq.api.store.Row;
import org.nexq.api.store.Sql;
import org.nexq.model.DateTime;

/**
 * Takes profiles, friend lists, open requests and blocks from the database of Pretendo's friends server. Its times are packed as
 * NEX packs them. Older versions lack some tables and columns, which then count as empty.
 */
record FriendsImport(Context context, Import source) {
    private static final String WII_U_PLAYERS = "wiiu.user_data";
    private static final String THREE_DS_PLAYERS = "\"3ds\".user_data";
    private static final String PREFERENCES =
            "pid, console, show_online, show_game, refuse_requests, comment, comment_changed, last_online";

    void run() {
        copy(
                WII_U_PLAYERS,
                this::wiiUPlayers,
                row -> {
                    String name = text(row, "username");
                    var mii = new WiiU.MiiV2(
                            text(row, "name"),
                            (int) number(row, "unknown1"),
                            (int) number(row, "unknown2"),
                            bytes(row, "data"),
                            new DateTime(number(row, "unknown_datetime")));
                    var info = new WiiU.NnaInfo(
                            new WiiU.PrincipalBasicInfo(row.getLong("pid"), name, mii, (int) number(row, "unknown")),
                            (int) number(row, "country"),
                            (int) number(row, "subregion"));
                    return player(
                            row,
                            Console.WII_U,
                            row.getBoolean("refuses"),
                            name.toLowerCase(Locale.ROOT),
                            FriendsSchema.encode(WiiU.NnaInfo.class, info));
                },
                "friends_players (" + PREFERENCES + ", name, mii)");
        copy(
                THREE_DS_PLAYERS,
                this::threeDsPlayers,
                row -> player(
                        row,
                        Console.THREE_DS,
                        false,
                        FriendsSchema.encode(
                                ThreeDs.Mii.class,
                                new ThreeDs.Mii(
                                        text(row, "mii_name"),
                                        row.getBoolean("profane"),
                                        (int) number(row, "mii_character_set"),
                                        bytes(row, "mii_data"))),
                        number(row, "mii_changed"),
                        FriendsSchema.encode(
                                ThreeDs.Region.class,
                                new ThreeDs.Region(
                                        (int) number(row, "region"),
                                        (int) number(row, "country"),
                                        (int) number(row, "area"),
                                        (int) number(row, "language"),
                                        0)),
                        FriendsSchema.encode(GameKey.class, new GameKey(number(row, "favorite_title"), (int)
                                number(row, "favorite_title_version")))),
                "friends_players (" + PREFERENCES + ", mii, mii_changed, profile, favorite)");

        // Blocks come before what they forbid, so that a server that is running never shows that.
        copy(
                "wiiu.blocks",
                () -> "SELECT * FROM wiiu.blocks ORDER BY blocker_pid",
                row -> List.of(
                        row.getLong("blocker_pid"),
                        row.getLong("blocked_pid"),
                        number(row, "title_id"),
                        number(row, "title_version"),
                        number(row, "date")),
                "friends_blocks");
        String blocks = source.columns("wiiu.blocks").isEmpty()
                ? ""
                : " AND NOT EXISTS (SELECT 1 FROM wiiu.blocks WHERE (blocker_pid, blocked_pid) IN ((%1$s, %2$s), (%2$s, %1$s)))";
        copy(
                "wiiu.friendships",
                () ->
                        "SELECT * FROM wiiu.friendships a WHERE active AND EXISTS (SELECT 1 FROM wiiu.friendships b WHERE b.user1_pid = a.user2_pid AND b.user2_pid = a.user1_pid AND b.active)"
                                + blocks.formatted("user1_pid", "user2_pid") + " ORDER BY user1_pid",
                row -> entry(row, Console.WII_U),
                "friends_entries");
        copy(
                "\"3ds\".friendships",
                () -> "SELECT * FROM \"3ds\".friendships ORDER BY user1_pid",
                row -> entry(row, Console.THREE_DS),
                "friends_entries");
        copy(
                "wiiu.friend_requests",
                () ->
                        "SELECT DISTINCT ON (sender_pid, recipient_pid) * FROM wiiu.friend_requests r WHERE accepted IS NOT TRUE AND denied IS NOT TRUE AND expires_on > "
                                + DateTime.of(context.clock().instant()).bits()
                                + blocks.formatted("sender_pid", "recipient_pid")
                                + " AND NOT EXISTS (SELECT 1 FROM wiiu.friendships WHERE user1_pid = sender_pid AND user2_pid = recipient_pid AND active) ORDER BY sender_pid, recipient_pid, id DESC",
                row -> List.of(
                        row.getLong("sender_pid"),
                        row.getLong("recipient_pid"),
                        text(row, "message"),
                        0,
                        0,
                        time(row, "sent_on"),
                        time(row, "expires_on"),
                        Boolean.TRUE.equals(row.get("received", Boolean.class))),
                "friends_requests (sender, recipient, message, title, title_version, sent, expires, received)");
    }

    private String wiiUPlayers() {
        return "SELECT pid, block_friend_requests IS TRUE AS refuses, " + common(WII_U_PLAYERS) + ", "
                + columns("wiiu.principal_basic_info", "username", "unknown") + ", "
                + columns("wiiu.mii", "name", "unknown1", "unknown2", "data", "unknown_datetime") + ", "
                + (source.columns("wiiu.network_account_info").isEmpty()
                        ? "0 AS country, 0 AS subregion"
                        : "(SELECT unknown1 FROM wiiu.network_account_info n WHERE n.pid = u.pid) AS country, (SELECT unknown2 FROM wiiu.network_account_info n WHERE n.pid = u.pid) AS subregion")
                + " FROM wiiu.user_data u" + join("wiiu.principal_basic_info") + join("wiiu.mii") + " ORDER BY pid";
    }

    private String threeDsPlayers() {
        return "SELECT pid, "
                + (source.columns(THREE_DS_PLAYERS).containsKey("mii_profanity") ? "mii_profanity IS TRUE" : "FALSE")
                + " AS profane, " + common(THREE_DS_PLAYERS) + ", "
                + columns(
                        THREE_DS_PLAYERS,
                        "mii_name",
                        "mii_character_set",
                        "mii_data",
                        "mii_changed",
                        "region",
                        "country",
                        "area",
                        "language",
                        "favorite_title",
                        "favorite_title_version")
                + " FROM " + THREE_DS_PLAYERS + " ORDER BY pid";
    }

    private String common(String table) {
        return "show_online IS NOT FALSE AS shows_online, show_current_game IS NOT FALSE AS shows_game, "
                + columns(table, "comment", "comment_changed", "last_online");
    }

    private String columns(String table, String... names) {
        Set<String> present = source.columns(table).keySet();
        return Stream.of(names)
                .map(name -> present.contains(name) ? name : "NULL AS " + name)
                .collect(Collectors.joining(", "));
    }

    private String join(String table) {
        return source.columns(table).isEmpty() ? "" : " LEFT JOIN " + table + " USING (pid)";
    }

    /** What the store has is kept. */
    private void copy(String table, Supplier<String> query, Function<Row, List<Object>> reader, String target) {
        if (!source.columns(table).isEmpty()) {
            source.copy(table, query.get(), reader, rows -> {
                Sql sql = new FriendTable(context).lock();
                return rows.stream()
                        .mapToInt(
                                row -> sql.update("INSERT INTO " + target + " VALUES (?) ON CONFLICT DO NOTHING", row))
                        .sum();
            });
        }
    }

    private static List<Object> player(Row row, Console console, boolean refusesRequests, Object... more) {
        return Stream.concat(
                        Stream.of(
                                row.getLong("pid"),
                                console,
                                row.getBoolean("shows_online"),
                                row.getBoolean("shows_game"),
                                refusesRequests,
                                text(row, "comment"),
                                number(row, "comment_changed"),
                                number(row, "last_online")),
                        Stream.of(more))
                .toList();
    }

    private static List<Object> entry(Row row, Console console) {
        if (row.getLong("user1_pid") == row.getLong("user2_pid")) {
            throw new IllegalArgumentException("the player is their own friend");
        }
        return List.of(row.getLong("user1_pid"), console, row.getLong("user2_pid"), number(row, "date"));
    }

    private static Instant time(Row row, String column) {
        return new DateTime(row.getLong(column))
                .toInstant()
                .orElseThrow(() -> new IllegalArgumentException(column + " is no time"));
    }

    private static long number(Row row, String column) {
        return Objects.requireNonNullElse(row.get(column, Long.class), 0L);
    }

    private static String text(Row row, String column) {
        return Objects.requireNonNullElse(row.get(column, String.class), "");
    }

    private static byte[] bytes(Row row, String column) {
        return Objects.requireNonNullElse(row.get(column, byte[].class), new byte[0]);
    }
}
