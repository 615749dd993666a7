package org.nexq.plugins.friends;

import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Puts together what a Wii U is shown of other players. */
record WiiULists(PlayerTable players, FriendTable friends, RequestTable requests, Presences presences) {
    WiiU.AllInformation all(Player player) {
        long pid = player.pid();
        return new WiiU.AllInformation(
                player.preference(),
                player.wiiUComment(),
                friendInfos(friends.list(Console.WII_U, pid).stream()
                        .filter(FriendTable.Entry::mutual)
                        .toList()),
                withPlayers(requests.sentBy(pid), RequestTable.Request::recipient, RequestTable.Request::shownWith),
                withPlayers(requests.receivedBy(pid), RequestTable.Request::sender, RequestTable.Request::shownWith),
                blocked(friends.blocksOf(pid)),
                false,
                List.of(),
                false);
    }

    List<WiiU.FriendInfo> friendInfos(List<FriendTable.Entry> entries) {
        List<Player> all = players.getAll(
                Console.WII_U, entries.stream().map(FriendTable.Entry::pid).toList());
        Map<Long, WiiU.NintendoPresenceV2> online = presences.ofWiiUs(all);
        return IntStream.range(0, all.size())
                .mapToObj(i -> {
                    Player friend = all.get(i);
                    return new WiiU.FriendInfo(
                            friend.nnaInfo(),
                            online.getOrDefault(friend.pid(), WiiU.NintendoPresenceV2.OFFLINE),
                            friend.wiiUComment(),
                            entries.get(i).since(),
                            friend.lastOnline(),
                            0);
                })
                .toList();
    }

    List<WiiU.BlacklistedPrincipal> blocked(List<FriendTable.Block> blocks) {
        return withPlayers(
                blocks,
                FriendTable.Block::pid,
                (block, player) ->
                        new WiiU.BlacklistedPrincipal(player.nnaInfo().basic(), block.game(), block.since()));
    }

    private <T, R> List<R> withPlayers(List<T> items, Function<T, Long> pidOf, BiFunction<T, Player, R> shown) {
        List<Player> all = items.isEmpty()
                ? List.of()
                : players.getAll(Console.WII_U, items.stream().map(pidOf).toList());
        return IntStream.range(0, items.size())
                .mapToObj(i -> shown.apply(items.get(i), all.get(i)))
                .toList();
    }
}
