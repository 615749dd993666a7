"""The friends server, beside two other games, and on two nodes."""

import contextlib
import hmac
import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from nintendo.nex import account, common, friends, ranking2, secure

from harness import Server, cemu, eventually, login, make, player, refused
from harness.friends import NEVER, console, game_key, nna_info, wii_u_presence
from harness.lobbies import QUICK_LOGINS, Lobbies, heard
from harness.wire import Wire, listed, qbuffer, string, u8, u32, u64

TITLE = QUICK_LOGINS | {"game.title": "friends", "game.access-key": "ridfebb9"}
PLUGINS = ("+health",)


@pytest.fixture(scope="module")
def network(tmp_path_factory, watched):
    """The game `apart` has workers of its own."""
    plugins = ("auth", "secure", "matchmaking", "subscriber", "subscription", "ranking2")
    server = Server(tmp_path_factory.mktemp("network"), plugins=plugins, config=QUICK_LOGINS)
    quick = {"plugins": ["auth", "secure", "friends"], "prudp.ping-after": "1s", "prudp.close-after": "4s"}
    games = {name: server.add_game(name) for name in ("beside", "apart")}
    games["friends"] = server.add_game("friends", "friends", TITLE | {"plugins": ["auth", "secure", "friends"]})
    games["quick"] = server.add_game("quick", "friends", TITLE | quick)
    server.config["pools"] = {"apart": {"games": ["apart"], "max": 1}}
    with watched(server):
        yield games


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, watched, postgres, nats):
    directory = tmp_path_factory.mktemp("cluster")
    (directory / "secret").write_bytes(os.urandom(32))
    shared = TITLE | {"store.url": postgres.new_database(), "cluster.nats": nats}
    shared["cluster.secret-file"] = str(directory / "secret")
    nodes = [
        Server(directory / name, "friends", plugins=PLUGINS, config=shared | {"cluster.node": name}) for name in "ab"
    ]
    with contextlib.ExitStack() as running:
        with ThreadPoolExecutor() as threads:
            list(threads.map(lambda node: running.enter_context(watched(node)), nodes))
        yield nodes


@pytest.fixture(params=["one-node", "two-nodes"])
def trio(request):
    """Returns a function that connects Ann, Bob or Eve. On two nodes, Bob is on the other."""
    nodes = (
        request.getfixturevalue("cluster")
        if request.param == "two-nodes"
        else [request.getfixturevalue("network")["friends"]]
    )
    pids = {name: nodes[0].new_pid() for name in ("ann", "bob", "eve")}
    return lambda name: console(nodes[-1 if name == "bob" else 0], pids[name], direct=True)


def pids_of(entries):
    return [(entry.nna_info if hasattr(entry, "nna_info") else entry).principal_info.pid for entry in entries]


async def lists(who):
    """Returns the pids of a player's friends, sent requests, received requests and blocks."""
    reply = await who.refresh()
    return [pids_of(each) for each in (reply.friends, reply.sent_requests, reply.received_requests, reply.blacklist)]


def preference(online=True, title=True, refuse=False):
    return make(
        friends.PrincipalPreference, show_online_status=online, show_current_title=title, block_friend_requests=refuse
    )


def block_entry(other):
    info = nna_info("").principal_info
    info.pid = other.pid
    return make(friends.BlacklistedPrincipal, principal_info=info, since=NEVER)


async def test_a_wii_u_friendship_from_request_to_removal(trio):
    async with trio("ann") as ann, trio("eve") as eve:
        await ann.refresh()
        await eve.refresh()
        async with trio("bob") as bob:
            assert await lists(bob) == [[], [], [], []]
            key = await ann.ask(bob)
            request = await bob.hears(2, 27, ann)
            assert (request.principal_info.nnid, request.message.message) == (f"Name{ann.pid}", "Hello")
            assert request.message.expires.timestamp() - request.sent.timestamp() == 29 * 86400
            assert (await ann.ask(bob), await lists(ann), await lists(bob)) == (
                key,
                [[], [bob.pid], [], []],
                [[], [], [ann.pid], []],
            )
            await bob.wii_u.mark_friend_requests_as_received([key])
            assert (await bob.refresh()).received_requests[0].message.unk1 == 1
            for other in (ann, eve):
                with refused("FPD::InvalidMessageID"):
                    await other.wii_u.accept_friend_request(key)

            assert pids_of([await bob.wii_u.accept_friend_request(key)]) == [ann.pid]
            await ann.hears(1, 30, bob)
            await bob.hears(1, 30, ann)
            assert (await lists(ann), await lists(bob)) == ([[bob.pid], [], [], []], [[ann.pid], [], [], []])
            with refused("FPD::FriendAlreadyAdded"):
                await ann.ask(bob)

            await bob.wii_u.update_presence(wii_u_presence(5))
            await bob.wii_u.update_comment(make(friends.Comment, unk=0, text="Racing", changed=NEVER))
            await bob.wii_u.update_mii(make(friends.MiiV2, name="New", data=b"M"))
            presence = await ann.hears(2, 24, bob)
            assert (presence.is_online, presence.pid, presence.game_key.title_id) == (True, bob.pid, 5)
            assert (await ann.hears(1, 33, bob)).text == "Racing"
            assert (await ann.hears(2, 21, bob)).principal_info.mii.name == "New"
            (friend,) = (await ann.refresh()).friends
            assert (friend.presence.game_key.title_id, friend.comment.text) == (5, "Racing")
            assert [each.mii.name for each in await eve.wii_u.get_basic_info([bob.pid, 5, bob.pid])] == [
                "New",
                "",
                "New",
            ]
        await ann.hears(1, 10, bob)
        (friend,) = (await ann.refresh()).friends
        assert (friend.presence.is_online, friend.last_online.value() > 0) == (False, True)

        async with trio("bob") as bob:
            await bob.refresh()
            await ann.hears(2, 24, bob)
            await ann.hears(2, 21, bob)
            await ann.wii_u.remove_friend(bob.pid)
            await bob.hears(1, 26, ann)
            await bob.wii_u.update_presence(wii_u_presence(6))
            assert await lists(ann) == await lists(bob) == [[], [], [], []]
            with refused("FPD::NotInMyFriendList"):
                await ann.wii_u.remove_friend(bob.pid)
            await ann.wii_u.delete_persistent_notification([])


async def test_each_other_way_that_a_wii_u_friendship_begins_or_ends(trio):
    async with trio("ann") as ann, trio("bob") as bob:
        await ann.refresh()
        await bob.refresh()
        for cancel in (ann.wii_u.cancel_friend_request, lambda _: ann.wii_u.remove_friend(bob.pid)):
            await cancel(await ann.ask(bob))
            await bob.hears(2, 27, ann)
            await bob.hears(1, 26, ann)
        await bob.wii_u.delete_friend_request(await ann.ask(bob))
        await bob.hears(2, 27, ann)
        assert await lists(ann) == await lists(bob) == [[], [], [], []]

        assert pids_of([await bob.wii_u.deny_friend_request(await ann.ask(bob))]) == [ann.pid]
        await bob.hears(2, 27, ann)
        unseen = await ann.ask(bob)
        assert (await lists(ann), await lists(bob)) == ([[], [bob.pid], [], []], [[], [], [], [ann.pid]])
        with refused("FPD::InvalidMessageID"):
            await bob.wii_u.accept_friend_request(unseen)
        with refused("FPD::BlacklistedByMe"):
            await bob.ask(ann)
        await bob.wii_u.remove_black_list(ann.pid)
        assert await lists(bob) == [[], [], [], []]

        await bob.wii_u.update_preference(preference(refuse=True))
        assert [each.blocked for each in await ann.wii_u.get_request_block_settings([bob.pid, 5])] == [True, False]
        with refused("FPD::FriendRequestBlocked"):
            await ann.ask(bob)
        await bob.wii_u.add_friend_by_name(f"name{ann.pid}")
        await ann.hears(2, 27, bob)
        assert pids_of([(await ann.wii_u.add_friend(bob.pid)).info]) == [bob.pid]
        await ann.hears(1, 30, bob)
        await bob.hears(1, 30, ann)

        await ann.wii_u.add_black_list(block_entry(bob))
        await bob.hears(1, 26, ann)
        await ann.wii_u.update_presence(wii_u_presence(9))
        assert (await lists(ann), await lists(bob)) == ([[], [], [], [bob.pid]], [[], [], [], []])
        with refused("FPD::InvalidPrincipalID"):
            await ann.wii_u.add_friend(5)


async def test_a_wii_u_shows_only_what_its_player_allows(trio):
    async with trio("ann") as ann:
        await ann.refresh()
        async with trio("bob") as bob:
            await bob.refresh()
            await ann.befriend(bob)
            await bob.wii_u.update_preference(preference(title=False))
            for presence in (await ann.hears(2, 24, bob), (await ann.refresh()).friends[0].presence):
                assert (presence.is_online, presence.game_key.title_id) == (True, 0)
            await bob.wii_u.update_preference(preference(online=False))
            await ann.hears(1, 10, bob)
            await bob.wii_u.update_presence(wii_u_presence(5))
            presence = (await ann.refresh()).friends[0].presence
            assert (presence.is_online, presence.game_key.title_id) == (False, 0)
            await bob.wii_u.update_preference(preference())
            assert (await ann.hears(2, 24, bob)).game_key.title_id == 5
        await ann.hears(1, 10, bob)


async def test_a_3ds_friendship_each_way_that_it_begins_and_ends(trio):
    def relations(entries):
        return [(each.pid, each.friend_code, each.is_complete) for each in entries]

    presence = friends.NintendoPresence()
    vars(presence).update(
        dict.fromkeys(vars(presence), 1), game_key=game_key(5), game_mode_description="", application_data=b""
    )
    profile = make(friends.MyProfile, region=1, country=2, area=3, language=4, platform=5, local_friend_code_seed=0)
    vars(profile).update(mac_address="00", serial_number="X")

    async with trio("ann") as ann, trio("eve") as eve:
        async with trio("bob") as bob:
            first, second, codes = ann.three_ds, bob.three_ds, {who.pid: who.pid << 32 for who in (ann, bob)}
            keys = [make(friends.FriendKey, unk1=bob.pid, unk2=NEVER)]

            async def seen_by(client):
                asked = (client.get_friend_presence, client.get_friend_persistent_info)
                return [await ask([bob.pid]) for ask in asked] + [
                    await client.get_friend_mii(keys),
                    await client.get_friend_comment(keys),
                ]

            await second.update_profile(profile)
            await second.update_presence(presence, True)
            added = await first.add_friend_by_principal_ids(codes[ann.pid], [bob.pid, 5])
            assert relations(added) == [(bob.pid, 0, 0), (5, 0, 2)]
            assert await seen_by(first) == [[], [], [], []]
            assert relations([await second.add_friend_by_principal_id(codes[bob.pid], ann.pid)]) == [
                (ann.pid, codes[ann.pid], 1)
            ]
            assert (await ann.hears(1, 7, bob)).param2 == codes[bob.pid]
            assert relations(await first.get_all_friends()) == [(bob.pid, codes[bob.pid], 1)]
            assert relations(await first.get_principal_id_by_local_friend_code(0, [codes[bob.pid], 9])) == [
                (bob.pid, codes[bob.pid], 1),
                (0, 9, 2),
            ]
            assert (await ann.refresh()).friends == []

            await second.update_presence(presence, False)
            await second.update_presence(presence, True)
            await second.update_favorite_game_key(game_key(8))
            await second.update_comment("Hi")
            await second.update_mii(make(friends.Mii, name="Bob", unk1=False, unk2=0, mii_data=b"M"))
            hidden = await ann.hears(1, 1, bob)
            assert (hidden.changed_bit_flag, hidden.game_key.title_id) == (0xFFFFFFFF, 0)
            assert (await ann.hears(1, 1, bob)).game_key.title_id == 5
            assert (await ann.hears(1, 2, bob)).title_id == 8
            assert (await ann.hears(1, 3, bob)).text == "Hi"
            await ann.hears(1, 5, bob)
            (online,), (card,), (mii,), (comment,) = await seen_by(first)
            assert (online.presence.game_key.title_id, mii.mii.name, comment.comment) == (5, "Bob", "Hi")
            assert (card.country, card.platform, card.game_key.title_id, card.message) == (2, 5, 8, "Hi")
            assert await seen_by(eve.three_ds) == [[], [], [], []]

            for remove in (
                lambda: second.remove_friend_by_principal_id(ann.pid),
                lambda: second.remove_friend_by_local_friend_code(codes[ann.pid]),
                lambda: second.sync_friend(0, [], []),
            ):
                await remove()
                await second.update_presence(presence, True)
                assert relations(await first.get_friend_relationships([bob.pid])) == [(bob.pid, 0, 0)]
                assert await seen_by(first) == [[], [], [], []]
                assert relations(await second.sync_friend(0, [], [codes[ann.pid]])) == [(ann.pid, codes[ann.pid], 1)]
                await ann.hears(1, 7, bob)

            await second.update_preference(False, True, True)
            await ann.hears(1, 10, bob)
            assert await first.get_friend_presence([bob.pid]) == []
            await second.update_preference(True, True, True)
            await ann.hears(1, 1, bob)
        await ann.hears(1, 10, bob)


async def test_the_guest_creates_an_account_and_has_no_friend_list(network):
    server = network["friends"]
    data = make(friends.NintendoCreateAccountData, info=nna_info("New"), token="T", birthday=NEVER, unk=0)
    async with login(server, "guest", secret="MMQea3n!fsik") as guest:
        reply = await account.AccountClient(guest).nintendo_create_account("1000", "key", 0, "", data)
        assert (reply.pid, reply.pid_hmac) == (1000, hmac.new(b"key", u32(1000), "md5").hexdigest())
        with refused("FPD::InvalidAccount"):
            await friends.FriendsClientV2(guest).add_friend(1000)


async def test_a_stranger_cannot_end_a_friendship_or_take_a_name_and_a_friend_gets_no_address(network):
    server = network["friends"]
    async with contextlib.AsyncExitStack() as stack:
        ann, bob, eve = [await stack.enter_async_context(console(server, server.new_pid())) for _ in range(3)]
        await ann.three_ds.add_friend_by_principal_id(ann.pid, bob.pid)
        await bob.three_ds.add_friend_by_principal_id(bob.pid, ann.pid)
        await ann.hears(1, 7, bob)

        await eve.three_ds.sync_friend(bob.pid, [], [])
        assert [(each.pid, each.is_complete) for each in await ann.three_ds.sync_friend(0, [], [bob.pid])] == [
            (bob.pid, 1)
        ]

        await eve.wii_u.update_and_get_all_information(nna_info(str(bob.pid)), wii_u_presence(1), NEVER)
        assert [each.nnid for each in await ann.wii_u.get_basic_info([eve.pid])] == [str(eve.pid)]

        with refused("Core::NotImplemented"):
            await secure.SecureConnectionClient(ann.client).request_urls(0, bob.pid)
        with refused("RendezVous::LimitExceeded"):
            for _ in range(1000):
                await eve.three_ds.update_comment("Again")


async def test_a_block_on_the_wii_u_outweighs_a_friendship_on_the_3ds(network):
    game, pids = network["beside"], [network["beside"].new_pid() for _ in range(2)]
    async with console(network["friends"], pids[0]) as first, console(network["friends"], pids[1]) as second:
        await first.three_ds.add_friend_by_principal_id(0, second.pid)
        await second.three_ds.add_friend_by_principal_id(0, first.pid)
        await first.hears(1, 7, second)
        async with player(game, pids[0]) as ann, player(game, pids[1]) as bob:
            await Lobbies(ann).auto_match(2, participation_policy=98)
            assert len(await Lobbies(bob).browse(2)) == 1

            await first.wii_u.add_black_list(block_entry(second))

            assert await Lobbies(bob).browse(2) == []


async def test_a_player_cannot_pester_another_with_requests(network):
    server = network["friends"]
    async with console(server, server.new_pid()) as eve:
        victim = server.new_pid()
        for _ in range(11):
            await eve.wii_u.add_friend(victim)
            await eve.wii_u.remove_friend(victim)
        with refused("RendezVous::LimitExceeded"):
            await eve.wii_u.add_friend(victim)
        for pid in range(1000, 1100):
            await eve.wii_u.add_friend(pid)
        with refused("FPD::MyFriendListLimitExceed"):
            await eve.wii_u.add_friend(1100)


async def test_presence_outlives_a_worker_and_an_older_connection(network):
    server = network["friends"]
    async with console(server, server.new_pid()) as ann, contextlib.AsyncExitStack() as stack:
        await ann.refresh()
        async with console(server, server.new_pid()) as old:
            await old.refresh()
            await ann.befriend(old)
            await server.nexq("reload")
            assert (await ann.refresh()).friends[0].presence.is_online
            # The clients' task groups must end in order, so the newer connection is the scripted one.
            new = cemu.log_in(server, old.pid, [])
            stack.callback(new.quit)
            new.call(102, 13, wii_u_presence(4))
            await ann.hears(2, 24, old)
            connections = 'nexq_connections_closed_total{game="friends",reason="disconnected"}'
            closed = server.metric(connections)
        await eventually(lambda: server.metric(connections) > closed)
        await eventually(lambda: server.metric("nexq_waiting_events") + server.metric("nexq_worker_in_flight") == 0)
        assert (await ann.refresh()).friends[0].presence.game_key.title_id == 4


@pytest.mark.parametrize("name", ["beside", "apart"])
async def test_friends_meet_in_another_game_and_a_stranger_cannot(network, name):
    game, pids = network[name], [network[name].new_pid() for _ in range(3)]
    async with console(network["friends"], pids[0]) as first, console(network["friends"], pids[1]) as second:
        await first.befriend(second)

    async with player(game, pids[0]) as ann, player(game, pids[1]) as bob, player(game, pids[2]) as eve:
        gid = (await Lobbies(ann).auto_match(1, participation_policy=98)).id
        assert await Lobbies(eve).browse(1) == []
        with refused("RendezVous::NotFriend"):
            await Lobbies(eve).extension.join_matchmake_session(gid, "")
        assert (await Lobbies(bob).auto_match(1)).id == gid

        structure = Wire(ann.client, 0).structure
        await Wire(ann.client, 121)(13, listed(structure(qbuffer(b"room"))), listed(u8(0)))
        await Wire(ann.client, 117)(2, data := structure() + structure(u32(ann.pid), qbuffer(b"data")))
        await ranking2.Ranking2Client(ann.client).put_score(
            [make(ranking2.Ranking2ScoreData, misc=0, category=1, score=1)], 0
        )
        assert [event[:2] for event in await heard(bob, 2)] == [(128000, ann.pid), (112001, ann.pid)]
        for who, count in ((bob, 1), (eve, 0)):
            assert await Wire(who.client, 121)(14, listed(u8(0))) == listed(
                *[structure(u32(ann.pid), listed(qbuffer(b"room")))] * count
            )
            assert await Wire(who.client, 117)(7) == listed(*[data] * count)
            page = await ranking2.Ranking2Client(who.client).get_ranking(
                make(ranking2.Ranking2GetParam, category=1, mode=3)
            )
            assert len(page.data) == count


def test_cemu_logs_in_makes_friends_and_stays_online(network):
    server, live = network["quick"], []

    def refresh(who):
        reply = who.call(102, 1, nna_info("Cemu"), wii_u_presence(1), u64(0))
        reply.extract(friends.PrincipalPreference), reply.extract(friends.Comment)
        kinds = (friends.FriendInfo, friends.FriendRequest, friends.FriendRequest, friends.BlacklistedPrincipal)
        found = [pids_of(reply.list(kind)) for kind in kinds]
        assert reply.readall() == bytes(6)
        return found

    def ask():
        ann.call(102, 5, u32(1001), u8(0), string("Hi"), u8(0), string(""), game_key(0), u64(0))
        key = pushed(bob, 27, friends.FriendRequest).message.friend_request_id
        assert key
        return u64(key)

    def pushed(who, kind, holder):
        who.pump(lambda: who.pushes)
        event = who.pushes.pop(0)
        assert (event.type, type(event.data).__name__) == (kind, getattr(holder, "__name__", holder))
        return event.data

    try:
        with pytest.raises(common.RMCError, match="InvalidUsername"):
            cemu.log_in(server, 5, live)
        ann, bob = (cemu.log_in(server, pid, live) for pid in (1000, 1001))
        assert refresh(ann) == refresh(bob) == [[], [], [], []]
        ann.call(102, 16, preference())
        ask()
        ann.call(102, 4, u32(1001))
        pushed(bob, 26, "NintendoNotificationEventGeneral")
        bob.call(102, 8, ask())
        bob.call(102, 10, listed(key := ask()))
        bob.call(102, 7, key)
        bob.call(102, 13, wii_u_presence(2))
        bob.call(102, 15, make(friends.Comment, unk=0, text="Hi", changed=NEVER))
        pushed(bob, 30, friends.FriendInfo)
        pushed(ann, 30, friends.FriendInfo)
        assert pushed(ann, 24, friends.NintendoPresenceV2).game_key.title_id == 2
        pushed(ann, 33, "NintendoNotificationEventGeneral")
        asked = [1001, 5] * 30
        infos = ann.call(102, 17, listed(*map(u32, asked))).list(friends.PrincipalBasicInfo)
        assert ([each.pid for each in infos], ann.fragmented) == (asked, 1)

        # Both outlast the server's limit on silence, by answering its pings alone.
        ann.pump(lambda: min(ann.pings, bob.pings) >= 5)
        ann.ping()
        assert (refresh(ann), ann.pushes, bob.pushes) == ([[1001], [], [], []], [], [])
        bob.quit()
        pushed(ann, 10, "NintendoNotificationEventGeneral")
    finally:
        for each in list(live):
            each.quit()


PRETENDO = """
    CREATE SCHEMA wiiu; CREATE SCHEMA "3ds";
    CREATE TABLE wiiu.user_data (pid int, show_online bool, show_current_game bool, block_friend_requests bool,
        comment text, comment_changed bigint, last_online bigint);
    CREATE TABLE wiiu.principal_basic_info (pid int, username text, unknown int);
    CREATE TABLE wiiu.mii (pid int, name text, data bytea);
    CREATE TABLE wiiu.friendships (user1_pid int, user2_pid int, date bigint, active bool);
    CREATE TABLE wiiu.friend_requests (id serial, sender_pid int, recipient_pid int, sent_on bigint, expires_on bigint,
        message text, received bool, accepted bool, denied bool);
    CREATE TABLE wiiu.blocks (blocker_pid int, blocked_pid int, title_id bigint, title_version int, date bigint);
    CREATE TABLE "3ds".user_data (pid int, show_online bool, show_current_game bool, comment text, mii_name text,
        mii_data bytea, favorite_title bigint, country int);
    CREATE TABLE "3ds".friendships (user1_pid int, user2_pid int, type int, date bigint);
    INSERT INTO wiiu.user_data VALUES (1001, true, true, false, 'Away', {past}, {past}),
        (1000, false, true, true, '', 0, 0);
    INSERT INTO wiiu.principal_basic_info VALUES (1001, 'Bob', 2);
    INSERT INTO wiiu.mii VALUES (1001, 'Bobby', 'M');
    INSERT INTO wiiu.friendships VALUES (1000, 1001, {past}, true), (1001, 1000, {past}, true),
        (1000, 1002, 0, false), (1002, 1000, 0, false), (1000, 1006, 0, true);
    INSERT INTO wiiu.friend_requests VALUES (1, 1003, 1000, {past}, {future}, 'Open', false, false, false),
        (2, 1004, 1000, {past}, {past}, 'Old', false, false, false),
        (3, 1000, 1004, {past}, {future}, '', true, false, true);
    INSERT INTO wiiu.blocks VALUES (1000, 1005, 0, 0, {past});
    INSERT INTO "3ds".user_data VALUES (1011, true, true, 'Hi', 'Dee', 'M', 8, 49);
    INSERT INTO "3ds".friendships VALUES (1000, 1011, 1, {past}), (1011, 1000, 1, {past}), (1000, 1012, 0, NULL);
""".format(past=common.DateTime.make(2020).value(), future=common.DateTime.make(2999).value())


@pytest.mark.long
async def test_an_import_is_backed_up_restored_exported_and_erased(tmp_path, watched, postgres):
    postgres.sql(source := postgres.new_database(), PRETENDO)
    first = Server(tmp_path / "first", "friends", plugins=PLUGINS, config=TITLE)
    assert "0 not taken" in first.offline("import", source).stdout
    first.offline("backup", tmp_path / "backup.zip")
    server = Server(
        tmp_path / "second", "friends", plugins=PLUGINS, config=TITLE | {"store.url": postgres.new_database()}
    )
    server.offline("restore", tmp_path / "backup.zip")

    with watched(server):
        again = (await server.nexq("import", source)).stdout
        assert again.count(" added") == again.count(" 0 added") == 6
        async with console(server, 1000) as ann:
            assert await lists(ann) == [[1001], [], [1003], [1005]]
            reply = await ann.refresh()
            info = reply.friends[0].nna_info.principal_info
            assert (info.nnid, info.mii.name, reply.friends[0].comment.text, reply.friends[0].befriended.year()) == (
                "Bob",
                "Bobby",
                "Away",
                2020,
            )
            assert list(vars(reply.principal_preference).values()) == [False, True, True]
            assert [(each.pid, each.is_complete) for each in await ann.three_ds.get_all_friends()] == [
                (1011, 1),
                (1012, 0),
            ]
            (card,) = await ann.three_ds.get_friend_persistent_info([1011])
            assert (card.country, card.game_key.title_id, card.message) == (49, 8, "Hi")

            async def export():
                return json.loads((await server.nexq("player", "export", 1001)).stdout)["plugins"]["friends"]

            held = await export()
            assert (held["wiiu"]["comment"]["text"], [each["pid"] for each in held["wiiu_friends"]]) == ("Away", [1000])
            await server.nexq("player", "erase", 1001, "--yes")
            assert (await ann.events.next())[1:3] == (26, 1001)
            assert not any((await export()).values())
            assert (await ann.refresh()).friends == []
