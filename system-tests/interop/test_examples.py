"""The example games, each run from its own config file and jar."""

import struct

import pytest
from nintendo.nex import matchmaking, streams

from harness import ROOT, login, make, player
from harness.client import Inbox
from harness.lobbies import JOINED, Lobbies, criteria, heard, session


@pytest.mark.long
async def test_splatoon_matches_players_who_differ_in_attribute_4(start):
    file = ROOT / "examples/splatoon/nexq.yaml"
    server = start("wiiu", nex_version="3.8.15", config={"game.access-key": "6f599f81"}, config_file=file)

    async def match(who, attribute):
        param = make(matchmaking.AutoMatchmakeParam, participants=[], gid_for_participation_check=0, options=0)
        vars(param).update(join_message="", num_participants=1, target_gids=[])
        param.session = session(1, attribs=[0, 0, 0, 0, attribute, 0])
        param.search_criteria = [criteria(1, attribs=["", "", "", "", str(attribute), ""])]
        return await Lobbies(who).extension.auto_matchmake_with_param_postpone(param)

    async with player(server) as first, player(server) as second:
        created, joined = await match(first, 1), await match(second, 2)
        assert (joined.id, joined.num_participants, joined.param.param) == (created.id, 2, {"@SR": True, "@GIR": 3})
        assert await heard(first, 1) == [(JOINED, second.pid, created.id, second.pid)]


@pytest.mark.long
async def test_mario_kart_7_activates_a_card_and_gets_into_a_race(start):
    file = ROOT / "examples/mario-kart-7/nexq.yaml"
    server = start("3ds", config={"game.access-key": "6181dff1"}, config_file=file)

    async with player(server) as first, player(server) as second:
        card = await first.client.request(110, 4, b"")
        for first_time in (True, False):
            assert struct.unpack("<I?", await first.client.request(110, 5, b"\0" + card)) == (1, first_time)

        created = await Lobbies(first).extension.auto_matchmake_postpone(session(1), "")
        joined = await Lobbies(second).extension.auto_matchmake_postpone(session(1), "")
        assert (joined.id, joined.num_participants) == (created.id, 2)
        assert await heard(first, 1) == [(JOINED, second.pid, created.id, second.pid)]
        assert {url["PID"] for url in await Lobbies(second).basic.get_session_urls(joined.id)} == {first.pid}


class FriendEvents(Inbox):
    """Takes the pushes of a protocol that NintendoClients does not know."""

    PROTOCOL_ID = 161
    NORESPONSE = True

    async def handle(self, client, method, request, response):
        self.received.append((request.pid(), request.bool(), request.string()))

    async def logout(self, client):
        pass


async def test_a_friend_hears_of_a_status_and_of_going_offline(start):
    file = ROOT / "examples/friends/nexq.yaml"
    server = start("friends", config={"game.access-key": "ridfebb9"}, config_file=file)

    async def call(client, method, kind, value):
        request = streams.StreamOut(client.settings)
        getattr(request, kind)(value)
        await client.request(160, method, request.get())

    events = FriendEvents()
    async with login(server, 1000, servers=[events]) as first:
        await call(first, 1, "pid", 1001)
        async with login(server, 1001) as second:
            await call(second, 1, "pid", 1000)
            await call(second, 4, "string", "Racing")
            assert await events.next() == (1001, True, "Racing")
        assert await events.next() == (1001, False, "")
