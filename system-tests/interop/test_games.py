"""Several games in one server."""

import os
import re
import time
from pathlib import Path

import anyio
import pytest
from nintendo.nex import ranking
from test_stored import TOP, order, table, upload

from harness import Server, assert_ticket_dropped, login, player, present, refused, ticket
from harness.lobbies import QUICK_LOGINS, Lobbies

PLUGINS = ("auth", "secure", "nat-traversal", "matchmaking", "ranking")


def add_thirty_games(server):
    return [
        server.add_game(f"game-{number}", ("wiiu", "3ds", "switch")[number % 3], {"game.access-key": f"{number:08x}"})
        for number in range(30)
    ]


async def upload_a_first_score_to_each(games):
    for number, game in enumerate(games):
        async with login(game, 1000) as client:
            board = ranking.RankingClient(client)
            with refused("Ranking::NotFound"):
                await board.get_ranking(TOP, 1, order(), 0, 0)
            await upload(client, 1, number)
            assert table(await board.get_ranking(TOP, 1, order(), 0, 0)) == [(1, number)]


@pytest.mark.long
async def test_footprint_of_thirty_games(tmp_path, watched):
    """Prints the figures of docs/games.md; run it with -s."""
    server = Server(tmp_path, plugins=PLUGINS, workers=2)
    server.jvm_options = ""
    games = add_thirty_games(server)

    def memory_mib():
        rollups = (Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in server.pids())
        return sum(int(re.search(r"\nPss: +(\d+)", rollup)[1]) for rollup in rollups) / 1024

    def cpu_s():
        fields = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in server.pids())
        return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")

    began = time.monotonic()
    with watched(server):
        print(f"Ready after {time.monotonic() - began:.1f} s, with {memory_mib():.0f} MiB")
        await upload_a_first_score_to_each(games)
        print(f"After a login and an upload in each game: {memory_mib():.0f} MiB")
        await anyio.sleep(30)
        before = cpu_s()
        await anyio.sleep(30)
        print(f"A minute later: {memory_mib():.0f} MiB, and {(cpu_s() - before) / 30:.1%} of a core")


@pytest.mark.long
async def test_thirty_games_each_have_their_own_scores_and_lobbies(tmp_path, watched, store):
    server = Server(tmp_path, plugins=PLUGINS, workers=2, config=QUICK_LOGINS | store)
    games = add_thirty_games(server)
    with watched(server):
        await upload_a_first_score_to_each(games)
        async with player(games[0], 1000) as ann, player(games[3], 1001) as bob, player(games[0], 1002) as cat:
            await Lobbies(ann).auto_match(5)
            assert await Lobbies(bob).browse(5) == []
            assert len(await Lobbies(cat).browse(5)) == 1
        assert len((await anyio.to_thread.run_sync(server.status))["games"]) == 30


async def test_a_ticket_opens_only_its_own_game_even_under_the_same_access_key(tmp_path, watched):
    server = Server(tmp_path, config=QUICK_LOGINS)
    red, blue = server.add_game("red"), server.add_game("blue")
    with watched(server):
        credentials = await ticket(red, 1000)
        await assert_ticket_dropped(blue, credentials, 'game="blue",reason="bad_ticket"')
        async with present(red, credentials):
            pass
