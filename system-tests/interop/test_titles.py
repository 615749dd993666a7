"""The catalogue. One server runs every title whose key is known, each from its id alone."""

import json
import subprocess

import anyio
import pytest
from Crypto.Cipher import ARC4
from nintendo.nex import datastore, matchmaking, prudp, ranking, ranking2

from harness import Server, free_port, hpp, make, player, refused
from harness.files import Objects, post_param
from harness.lobbies import Lobbies, criteria, heard, session
from harness.server import DISTRIBUTION
from harness.wire import Wire, buffer, listed, qbuffer, string, u8, u16, u32, u64

# NintendoClients lacks these games' signature rule and encrypted CONNECT, so their test adds both to it.
NEX_1 = ("resident-evil-the-mercenaries-3d", "super-street-fighter-iv")


@pytest.fixture(scope="module")
def titles(tmp_path_factory, watched):
    """The games by id. Each has its row of `nexq titles` as `row`."""
    directory = tmp_path_factory.mktemp("titles")
    command = [DISTRIBUTION / "bin/nexq", "titles", "--json"]
    rows = json.loads(subprocess.run(command, cwd=directory, capture_output=True, check=True).stdout)
    server = Server(directory, config={"listen.object-port": free_port()})
    games = {}
    for row in rows:
        if row["access_key"]:
            game = games[row["id"]] = server.add_game(row["id"], row["preset"])
            typed = game.config
            typed["game"] = {"title": row["id"]}
            game.config = typed | {"game": {"access-key": row["access_key"]}}
            game.row, game.nex_version, game.hpp_port = row, row["nex_version"] or game.nex_version, game.auth_port
    del server.config["plugins"], server.config["game"]
    assert (len(rows), len(games)) == (81, 77)
    with watched(server):
        yield games


async def match(ann, bob, version):
    """NintendoClients lacks some layouts before NEX 3.5, so the session is written here."""
    wire, structure = Wire(ann.client, 109), Wire(ann.client, 109).structure
    if version >= 30500:
        created, joined = [await Lobbies(who).extension.auto_matchmake_postpone(session(1), "") for who in (ann, bob)]
        assert (joined.id, joined.session_key) == (created.id, created.session_key)
        gid = joined.id
    else:
        base = structure(u32(0), wire.pid(0), wire.pid(0), u16(0), u16(4), bytes(16), string(""))
        newer = (u8(0) if version >= 30400 else b"") + (buffer(b"") if version >= 30000 else b"")
        body = base + structure(u32(1), listed(*[u32(0)] * 6), u8(1), u32(0), buffer(b""), u32(0), newer)
        for who in (ann, bob):
            await Wire(who.client, 109)(3, string("MatchmakeSession"), buffer(buffer(body)), string(""))
        ((_, _, gid, _),) = await heard(ann, 1)
    assert await Lobbies(ann).participants(gid) == [ann.pid, bob.pid]
    assert {url["PID"] for url in await Lobbies(bob).basic.get_session_urls(gid)} == {ann.pid}


async def play(game, settings=None):
    """Plays what the title offers, and returns what that was."""
    methods, played = set(game.row["methods"]), set()
    async with player(game, 1000, settings=settings) as ann, player(game, 1001, settings=settings) as bob:
        version = ann.client.settings["nex.version"]
        older_lobbies = ("injustice", "mario-and-sonic-sochi", "ninja-gaiden", "warriors-orochi")
        if "109:3" in methods:
            played.add("match")
            await match(ann, bob, 30300 if game.row["id"].startswith(older_lobbies) else version)
        if "112:18" in methods:
            played.add("legacy score")
            await Wire(ann.client, 112)(1, u32(1), u32(1), listed(u32(5), u32(0)), bytes(5))
            assert await Wire(bob.client, 112)(16, u32(1), bytes(7)) == u16(30) + u32(1)
        elif "112:1" in methods:
            played.add("score")
            score = make(ranking.RankingScoreData, category=1, score=5, order=1, update_mode=1, groups=[], param=0)
            await ranking.RankingClient(ann.client).upload_score(score, 0)
            page = await ranking.RankingClient(bob.client).get_ranking(0, 1, ranking.RankingOrderParam(), 0, 0)
            assert [(row.pid, row.score) for row in page.data] == [(ann.pid, 5)]
        if "122:1" in methods:
            played.add("season score")
            score = make(ranking2.Ranking2ScoreData, misc=0, category=1, score=5)
            await ranking2.Ranking2Client(ann.client).put_score([score], 0)
            page = await ranking2.Ranking2Client(bob.client).get_ranking(make(ranking2.Ranking2GetParam, category=1))
            assert [(row.pid, row.score) for row in page.data] == [(ann.pid, 5)]
        if "115:24" in methods and game.row["id"] == "mario-kart-8-deluxe":
            assert (await Objects(ann.client).prepare(1)).url.startswith("127.0.0.1:")
        elif "115:24" in methods:
            played.add("object")
            assert await Objects(bob.client).get(await Objects(ann.client).post(b"ghost")) == b"ghost"
    return played


async def test_each_title_logs_in_and_plays_what_it_offers(titles):
    played, failed = set(), {}
    for name, game in titles.items():
        try:
            played |= set() if name in NEX_1 else await play(game)
        except Exception as error:
            failed[name] = error
    assert not failed
    assert played == {"match", "score", "legacy score", "season score", "object"}


@pytest.mark.parametrize("name", NEX_1)
async def test_a_nex_1_title_signs_by_connection_and_encrypts_its_connect(titles, name, monkeypatch):
    def sealed(data):
        return ARC4.new(b"CD&ML").encrypt(data)

    build, check = prudp.PRUDPClient.build_connection_request, prudp.PRUDPClient.check_connection_response
    monkeypatch.setattr(prudp.PRUDPClient, "build_connection_request", lambda client: sealed(build(client)))
    monkeypatch.setattr(
        prudp.PRUDPClient, "check_connection_response", lambda client, data: check(client, sealed(data))
    )
    monkeypatch.setattr(prudp.PRUDPMessageV0, "calc_packet_signature", lambda *given: given[-1] or bytes(4))
    assert await play(titles[name], titles[name].client_settings({"kerberos.key_size": 16})) == {"match"}


async def test_splatoon_matches_players_who_differ_in_attribute_4(titles):
    async with player(titles["splatoon"]) as ann, player(titles["splatoon"]) as bob:
        lobbies = [
            await Lobbies(who).extension.auto_matchmake_with_param_postpone(auto_match(value))
            for value, who in enumerate((ann, bob))
        ]
        assert (lobbies[1].id, lobbies[1].num_participants) == (lobbies[0].id, 2)


def auto_match(attribute):
    param = make(matchmaking.AutoMatchmakeParam, participants=[], gid_for_participation_check=0, options=0)
    vars(param).update(join_message="", num_participants=1, target_gids=[])
    param.session = session(2, attribs=[0, 0, 0, 0, attribute, 0])
    param.search_criteria = [criteria(2, attribs=["", "", "", "", str(attribute), ""])]
    return param


async def test_new_horizons_gets_its_minor_version_its_count_and_its_order_of_urls(titles):
    game = titles["animal-crossing-new-horizons"]
    async with player(game) as ann, player(game) as bob:
        for who in (ann, bob):
            lobby = await Lobbies(who).extension.auto_matchmake_with_param_postpone(auto_match(0))
        urls = await Lobbies(bob).basic.get_session_urls(lobby.id)
        assert (lobby.num_participants, [bool(url["type"] & 2) for url in urls]) == (1, [True, False])
        assert bob.client._client.minor_version() == 0


async def test_terraria_lists_a_lobby_to_a_player_who_has_not_joined(titles):
    async with player(titles["terraria"]) as ann, player(titles["terraria"]) as bob:
        gid = (await Lobbies(ann).auto_match(2)).id
        assert [each.pid for each in await Lobbies(bob).basic.get_detailed_participants(gid)] == [ann.pid]


async def test_monster_hunter_3_gets_answers_where_others_get_none(titles):
    async with player(titles["monster-hunter-3-ultimate"]) as ann:
        await Lobbies(ann).extension.update_notification_data(1, 0, 0, "")
        header = u32(0) + u32(5) + u32(1) + bytes(24) + string("") + string("")
        with anyio.fail_after(30):
            assert await Wire(ann.client, 27)(1, string("UserMessage"), buffer(buffer(header))) == b""


async def test_luigis_mansion_3_sends_each_status_value_with_its_key(titles):
    async with player(titles["luigis-mansion-3"]) as ann:
        wire = Wire(ann.client, 121)
        await wire(13, listed(wire.structure(u8(1), qbuffer(b"room"))), u8(0))
        status = wire.structure(u64(ann.pid), listed(u8(1) + qbuffer(b"room")))
        assert await wire(15, listed(u64(ann.pid)), listed(u8(0), u8(1))) == listed(status)


async def test_rumble_world_posts_over_hpp_without_structure_headers(titles):
    client = hpp(titles["pokemon-rumble-world"], 1000)
    param = post_param(1, datastore.DataStorePreparePostParamV1)
    assert not client.settings["nex.struct_header"]
    assert (await datastore.DataStoreClient(client).prepare_post_object_v1(param)).data_id >= 1_000_000


async def test_no_stock_method_answers_an_id_that_the_game_uses_for_its_own(titles):
    assert "109:40" in set(titles["splatoon"].row["methods"]) - set(titles["mario-kart-8"].row["methods"])
    async with player(titles["mario-kart-8"]) as ann:
        with refused("Core::NotImplemented"):
            await ann.client.request(109, 40, b"")
