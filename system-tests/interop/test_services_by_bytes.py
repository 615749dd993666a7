"""The protocols that NintendoClients has no client for, by bytes written from their published layouts."""

import json
import struct

import pytest
from nintendo.nex import matchmaking, ranking2

from harness import make, player, refused
from harness.lobbies import Lobbies, heard
from harness.wire import Wire, buffer, listed, qbuffer, string, u8, u16, u32, u64


@pytest.fixture(params=["wiiu", "switch"])
def game(request, services):
    return services[request.param]


async def test_storage_manager(services):
    async with player(services["nex2"]) as ann, player(services["nex2"]) as bob:
        first, second = Wire(ann.client, 110), Wire(bob.client, 110)
        card = await first(4)
        made = [
            await first(1, u8(0)),
            await first(5, u8(0), card),
            await first(5, u8(4), u64(7)),
            await second(5, u8(0), card),
        ]
        ids = [reply[:4] for reply in made]
        assert (len(card), len(set(ids)), {reply[4:] for reply in made}) == (8, 4, {b"\1"})
        assert await first(5, u8(0), card) == ids[1] + b"\0"
        assert await second(2, ids[0]) == u32(ann.pid)
        assert await first(3) == listed(*ids[:3])
        with refused("Core::InvalidArgument"):
            await first(1, u8(5))
        with refused("RendezVous::InvalidUniqueId"):
            await first(2, u32(1))


@pytest.mark.parametrize("version", ["nex1", "nex2"])
async def test_legacy_ranking(services, version):
    old = version == "nex1"
    names = "upload delete delete_all put_data delete_data set_group set_groups top data group rank page around total"
    ids = dict(zip(names.split(), range(1, 15) if old else [1, *range(3, 9), *range(10, 17)], strict=True))
    category, no_data = (listed(u16(9)), bytes(20)) if old else (u32(9), b"")
    one, many, wrote, wrote_all = u16(20), u16(30), u16(50), u16(100)

    def score(first, second, group=0):
        return listed(u32(first), u32(second)) + u8(group) + u32(77)

    def order(index, descending):
        return bytes([index, descending, 0, 0, 0, 0]) + u32(0)

    def row(who, key, rank, values, data=no_data):
        return key + u32(who.pid) + u32(rank) + category + values + buffer(data)

    async with player(services[version]) as ann, player(services[version]) as bob:
        first, second = Wire(ann.client, 112), Wire(bob.client, 112)
        mine, theirs = [(await Wire(who.client, 110)(1, u8(0)))[:4] for who in (ann, bob)]
        assert await first(ids["upload"], mine, category, score(99, 99)) == wrote
        assert await first(ids["upload"], mine, category, score(10, 2)) == wrote
        assert await second(ids["upload"], theirs, category, score(20, 1)) == wrote
        assert await first(ids["put_data"], mine, buffer(b"Ann")) == wrote
        with refused("Ranking::PermissionDenied"):
            await second(ids["upload"], mine, category, score(0, 0))
        with refused("Ranking::InvalidArgument"):
            await first(ids["upload"], mine, category, listed(u32(1)), u8(0), u32(0))

        for index, descending, ahead in ((0, 0, True), (0, 1, False), (1, 0, False), (1, 1, True)):
            rows = [row(ann, mine, 2 - ahead, score(10, 2), b"Ann"), row(bob, theirs, 1 + ahead, score(20, 1))]
            expected = many + listed(*(rows if ahead else rows[::-1]))
            for mode in (0, 1):
                assert await first(ids["page"], u8(mode), category, order(index, descending), u32(0), u8(9)) == expected
            assert await first(ids["around"], mine, category, order(index, descending), u8(1)) == many + listed(rows[0])
            assert await first(ids["rank"], mine, category, order(index, descending)) == one + u32(2 - ahead)
        for mode in (2, 3, 4):
            alone = many + listed(row(bob, theirs, 1, score(20, 1)))
            assert await second(ids["page"], u8(mode), category, order(0, 1), u32(0), u8(9)) == alone
        assert await second(ids["top"], mine, category) == one + listed(u32(10), u32(2))
        assert await second(ids["data"], mine) == one + buffer(b"Ann")
        assert await first(ids["total"], category, bytes(7)) == many + u32(2)

        assert await first(ids["set_group"], mine, category, u8(3)) == wrote
        assert await second(ids["set_groups"], theirs, u8(4)) == wrote_all
        assert [await first(ids["group"], key, category) for key in (mine, theirs)] == [one + u8(3), one + u8(4)]
        assert await first(ids["delete_data"], mine) == wrote
        assert await first(ids["data"], mine) == one + buffer(no_data)
        assert await first(ids["delete"], mine, category) == wrote
        assert await second(ids["delete_all"], theirs) == wrote_all
        with refused("Ranking::NotFound"):
            await first(ids["page"], u8(0), category, order(0, 0), u32(0), u8(9))

        if not old:
            assert await first(2, mine, listed(u32(1) + score(1, 0), u32(2) + score(2, 0))) == wrote
            assert await first(17, mine, u32(3), score(3, 0), u16(5)) == wrote
            assert await first(18, mine, listed(u32(4) + score(4, 0) + u16(5), u32(5) + score(5, 0) + u16(5))) == wrote
            for each in range(1, 6):
                assert await first(10, mine, u32(each)) == one + listed(u32(each), u32(0))
            await services[version].nexq("admin", "--game", version, "ranking-legacy", "remove", 1, ann.pid)
            assert await first(16, u32(1), bytes(7)) == many + u32(0)
            board = await services[version].nexq("admin", "--game", version, "ranking-legacy", "board", 2, "--json")
            assert [each["values"] for each in json.loads(board.stdout)] == [[2, 0]]


async def test_subscriber(game):
    async with player(game) as ann, player(game) as bob:
        first, second = Wire(ann.client, 121), Wire(bob.client, 121)
        structure = first.structure
        assert await first(1, string("Hello")) == await first(5) == b""
        await first(13, listed(structure(qbuffer(b"room")), structure(qbuffer(b"name"))), listed(u8(1), u8(7)))
        status = structure(first.pid(ann.pid), listed(qbuffer(b"name"), qbuffer(b""), qbuffer(b"room")))
        assert await second(15, listed(first.pid(ann.pid), first.pid(5)), listed(u8(7), u8(0), u8(1))) == listed(status)
        assert await second(14, listed(u8(1))) == listed()
        for value, key in ((bytes(129), 0), (b"", 8)):
            with refused("Subscriber::InvalidArgument"):
                await first(13, listed(structure(qbuffer(value))), listed(u8(key)))

        async def post(client, *topics):
            return await client(2, structure(listed(*map(string, topics)), string("Text"), qbuffer(b"data")))

        def query(topic, size=100, offset=0, minimum=bytes(8)):
            return structure(string(topic), u32(size), u32(offset), minimum)

        key = await post(first, "a", "b")
        reply = await second(3, query("a"))
        fields = (key, string("Text"), qbuffer(b"data"), first.pid(ann.pid), listed(string("a"), string("b")))
        assert reply == listed(structure(*fields, reply[-8:]))
        assert await second(12, listed(query("b"), query("c"))) == listed(reply, listed())
        flood = [await post(second, "a") for _ in range(21)]
        assert (await first(3, query("a")))[:4] == u32(21)
        assert await first(3, query("a", offset=20)) == reply
        assert (await first(3, query("a", minimum=flood[-2])))[:4] == u32(2)
        with refused("Subscriber::PermissionDenied"):
            await second(11, listed(string("b")), key)
        await first(11, listed(string("b")), key)
        assert await second(3, query("b")) == listed()


async def test_subscription(game):
    async with player(game) as ann, player(game) as bob:
        first, watcher = Wire(ann.client, 117), Wire(bob.client, 117)
        only_ann = listed(first.pid(ann.pid))

        def data(pid, contents):
            return first.structure() + first.structure(first.pid(pid), qbuffer(contents))

        await watcher(4, only_ann)
        await first(1, u32(0), data(bob.pid, b"one"), u8(1))
        await first(2, data(0, b"two"))
        own = data(ann.pid, b"two")
        assert await watcher(8) == await watcher(10, only_ann) == listed(own)
        assert await watcher(9, u32(0), u32(0), u32(0)) == listed(own + first.structure(u8(1)))
        assert await watcher(7) == listed()
        await watcher(5, only_ann)
        assert await watcher(8) == listed()
        await first(2, data(0, b"two"))
        assert await watcher(11, only_ann) == listed(own)
        await first(3)
        assert [event[:2] for event in await heard(bob, 3)] == [(112001, ann.pid)] * 2 + [(112000, ann.pid)]
        await watcher(6)
        await first(2, data(0, b"three"))
        assert (await watcher(8), bob.notifications.received) == (listed(), [])
        await first(12, u32(2))
        assert (await first(13), await watcher(13)) == (u32(2), u32(0))


async def test_rating(game):
    async with player(game) as ann:
        rating = Wire(ann.client, 118)
        token = await rating(1)
        assert token == rating.structure(token[-26:-18], qbuffer(token[-16:]))
        assert await rating(2, token) == b""
        await rating(7, buffer(b"card"), u64(5))
        assert (await rating(8, u64(5)), await rating(8, u64(6))) == (buffer(b"card"), buffer(b""))


async def test_each_service_exports_and_erases_a_player(services):
    pid = services["wiiu"].new_pid()
    async with player(services["wiiu"], pid) as ann, player(services["nex2"], pid) as old:
        structure = Wire(ann.client, 0).structure
        await Wire(ann.client, 121)(13, listed(structure(qbuffer(b"s"))), listed(u8(0)))
        await Wire(ann.client, 121)(2, structure(listed(string("t")), string(""), qbuffer(b"")))
        await Wire(ann.client, 117)(2, structure(), structure(u32(0), qbuffer(b"d")))
        await Wire(ann.client, 117)(4, listed(u32(5)))
        await Wire(ann.client, 118)(7, buffer(b"c"), u64(0))
        await Lobbies(ann).extension.add_to_block_list([5])
        scores = ranking2.Ranking2Client(ann.client)
        await scores.put_score([make(ranking2.Ranking2ScoreData, misc=0, category=99, score=1)], 0)
        await scores.put_common_data(make(ranking2.Ranking2CommonData, username="A", mii=b"", binary_data=b""), 0)
        referee, gid = matchmaking.MatchmakeRefereeClient(ann.client), (await Lobbies(ann).auto_match(99)).id
        await referee.create_stats(make(matchmaking.MatchmakeRefereeStatsInitParam, category=1, initial_rating=1))
        await referee.start_round(
            make(matchmaking.MatchmakeRefereeStartRoundParam, personal_data_category=1, gid=gid, pids=[pid])
        )
        key = (await Wire(old.client, 110)(1, u8(0)))[:4]
        await Wire(old.client, 112)(1, key, struct.pack("<4IBI", 99, 2, 1, 1, 0, 0))
        await Wire(old.client, 112)(5, key, buffer(b"A"))

    async def held():
        games = json.loads((await services["wiiu"].nexq("player", "export", pid)).stdout)["games"]
        plugins = games["wiiu"]["plugins"] | games["nex2"]["plugins"]
        parts = {name: data if isinstance(data, dict) else {"": data} for name, data in plugins.items()}
        return {f"{name} {part}".strip() for name, data in parts.items() for part, value in data.items() if value}

    assert await held() >= {
        *("subscriber status", "subscriber posts", "subscription data", "subscription targets", "rating"),
        *("matchmaking blocked", "ranking2 scores", "ranking2 common_data", "referee rounds", "referee stats"),
        *("storage-manager", "ranking-legacy scores", "ranking-legacy common_data"),
    }
    await services["wiiu"].nexq("player", "erase", pid, "--yes")
    assert await held() == set()
