"""Lobbies under a rush of players, and while processes and players die."""

import collections
import os
import signal

import anyio
import pytest
from nintendo.nex import ranking, utility

from harness import STOCK_PLUGINS, Diagnostics, Server, eventually, make, refused
from harness.lobbies import (
    DISCONNECTED,
    HOST_CHANGED,
    JOINED,
    OWNER_CHANGED,
    QUICK_LOGINS,
    Lobbies,
    at_once,
    community,
    crowd,
    heard,
)


@pytest.fixture(
    scope="module",
    params=[
        ("wiiu", "sqlite"),
        pytest.param(("switch", "postgresql"), marks=pytest.mark.long),
        pytest.param(("wiiu", "postgresql"), marks=pytest.mark.long),
        pytest.param(("switch", "sqlite"), marks=pytest.mark.long),
    ],
    ids="-".join,
)
def server(request, tmp_path_factory, watched):
    preset, database = request.param
    config = dict(QUICK_LOGINS)
    if database == "postgresql":
        config["store.url"] = request.getfixturevalue("postgres").new_database()
    directory = tmp_path_factory.mktemp("lobbies")
    with watched(Server(directory, preset, plugins=STOCK_PLUGINS, workers=4, config=config)) as running:
        yield running


async def blocking(function, *arguments):
    return await anyio.to_thread.run_sync(function, *arguments)


async def workers(server):
    """Maps each ready worker's process id to the calls that it has taken."""
    status = await blocking(server.status)
    return {worker["pid"]: worker["calls"] for worker in status["workers"] if worker["state"] == "ready"}


async def test_200_players_who_auto_match_at_once_fill_exactly_50_lobbies(server):
    async with crowd() as people:
        players = await people.add(server, 200)
        before = await workers(server)
        matched = await at_once(players, lambda who: Lobbies(who).auto_match(1))
        after = await workers(server)
        assert len(before) == 4
        assert all(after[pid] > calls for pid, calls in before.items()), "a worker took no part"

        seats = collections.defaultdict(dict)
        for who, lobby in zip(players, matched, strict=True):
            seats[lobby.id][lobby.num_participants] = who
        assert [sorted(lobby) for lobby in seats.values()] == [[1, 2, 3, 4]] * 50

        lobbies = Lobbies(players[0])
        assert {lobby.id: lobby.num_participants for lobby in await lobbies.browse(1)} == dict.fromkeys(seats, 4)
        playing = await lobbies.extension.get_simple_playing_session([who.pid for who in players], True)
        assert sorted((seat.pid, seat.gid) for seat in playing) == [
            (who.pid, lobby.id) for who, lobby in zip(players, matched, strict=True)
        ]
        for gid, lobby in seats.items():
            assert await heard(lobby[1], 3) == [(JOINED, lobby[n].pid, gid, lobby[n].pid) for n in (2, 3, 4)]


@pytest.mark.long
async def test_a_lobby_outlives_every_worker_a_reload_and_its_owner(server):
    await server.nexq("scale", "1")
    async with crowd() as people:
        owner, heir, third, fourth = players = await people.add(server, 4)
        lobby = await Lobbies(owner).auto_match(2)
        await Lobbies(heir).auto_match(2)

        [killed] = await workers(server)
        os.kill(killed, signal.SIGKILL)

        async def replaced():
            return (await workers(server)).keys() - {killed}

        [restarted] = await eventually(replaced, timeout=90)
        assert (await Lobbies(third).auto_match(2)).session_key == lobby.session_key

        await server.nexq("reload")
        assert (await Diagnostics(owner.client).who_am_i()).worker not in (killed, restarted)
        assert (await Lobbies(fourth).auto_match(2)).session_key == lobby.session_key
        assert await Lobbies(owner).participants(lobby.id) == [who.pid for who in players]
        assert await heard(owner, 3) == [(JOINED, who.pid, lobby.id, who.pid) for who in players[1:]]

        people.vanish(owner)
        migration = [(OWNER_CHANGED, owner.pid, lobby.id, heir.pid), (HOST_CHANGED, owner.pid, lobby.id, 0)]
        assert await heard(heir, 3) == [*migration, (DISCONNECTED, owner.pid, lobby.id, owner.pid)]
        assert await heard(third, 2) == await heard(fourth, 2) == migration
        now = await Lobbies(third).find(lobby.id)
        assert (now.owner, now.host, now.num_participants) == (heir.pid, heir.pid, 3)
        assert {url["PID"] for url in await Lobbies(third).basic.get_session_urls(lobby.id)} == {heir.pid}


async def test_a_front_restart_ends_lobbies_and_keeps_communities_scores_and_unique_ids(server):
    async with crowd() as people:
        owner, guest = await people.add(server, 2)
        lobby = await Lobbies(owner).auto_match(3)
        await Lobbies(guest).auto_match(3)
        club = await Lobbies(owner).extension.create_community(community(), "")
        score = make(ranking.RankingScoreData, category=1, score=77, order=0, update_mode=0, groups=[], param=0)
        await ranking.RankingClient(owner.client).upload_score(score, 0)
        unique_id = await utility.UtilityClient(owner.client).acquire_nex_unique_id_with_password()
        await utility.UtilityClient(owner.client).associate_nex_unique_id_with_my_principal_id(unique_id)

        # The front is frozen before the players go, so that it can tell no worker of their end.
        front = (await blocking(server.status))["front"]["pid"]
        os.kill(front, signal.SIGSTOP)
        people.vanish(owner, guest)
    os.kill(front, signal.SIGKILL)
    await eventually(lambda: server.is_ready() and server.status()["front"]["pid"] != front, timeout=90)

    async with crowd() as people:
        [back] = await people.add(server, pids=[owner.pid])
        lobbies = Lobbies(back)

        # Reads do not wait for the event that tells matchmaking of the restart.
        async def lobby_is_gone():
            return await lobbies.browse(3) == []

        await eventually(lobby_is_gone)
        assert await lobbies.extension.get_playing_session([owner.pid, guest.pid]) == []
        with refused("RendezVous::SessionVoid"):
            await lobbies.find(lobby.id)

        assert ((await lobbies.find(club)).owner, await lobbies.participants(club)) == (owner.pid, [owner.pid])
        top = await ranking.RankingClient(back.client).get_ranking(0, 1, ranking.RankingOrderParam(), 0, 0)
        assert [(row.pid, row.score) for row in top.data] == [(owner.pid, 77)]
        kept = await utility.UtilityClient(back.client).get_associated_nex_unique_id_with_my_principal_id()
        assert vars(kept) == vars(unique_id)
        assert (await lobbies.auto_match(3)).id > club
