"""Bans, maintenance, history, and the commands of plugins."""

import json

import anyio
import pytest
from nintendo.nex import ranking, utility
from test_stored import TOP, order, table, upload

from harness import (
    STOCK_PLUGINS,
    Diagnostics,
    Server,
    assert_revoked,
    disconnected,
    eventually,
    hpp,
    login,
    player,
    refused,
    ticket,
)
from harness.lobbies import DISCONNECTED, JOINED, UNREGISTERED, Lobbies, crowd, heard

ANN, CHEAT = 1000, 1001


async def lines(server, *arguments):
    return [json.loads(line) for line in (await server.nexq(*arguments, "--json")).stdout.splitlines()]


async def assert_shut_out(server, pid, error="RendezVous::AccountDisabled"):
    with refused(error):
        async with login(server, pid):
            pass
    with refused(error):
        await Diagnostics(hpp(server, pid)).echo(b"in")


async def may_log_in(server, pid):
    async with login(server, pid) as client:
        assert await Diagnostics(client).echo(b"in") == b"in"


@pytest.mark.long_with("postgresql")
async def test_a_cheat_is_found_banned_in_mid_match_and_erased(start, store):
    server = start(plugins=STOCK_PLUGINS, hpp=True, workers=2, config=store)
    async with crowd() as people:
        ann, cheat = await people.add(server, pids=[ANN, CHEAT])
        gid = (await Lobbies(ann).auto_match(1)).id
        await Lobbies(cheat).auto_match(1)
        await upload(ann.client, 1, 70)
        await upload(cheat.client, 1, 999_999_999)
        await utility.UtilityClient(cheat.client).acquire_nex_unique_id()
        earlier_ticket = await ticket(server, CHEAT)

        connected, joined = await lines(server, "player", "history", ANN)
        assert (connected["type"], connected["address"]) == ("connected", "127.0.0.1")
        assert (joined["type"], joined["lobby"], joined["joined_later"]) == ("joined", gid, [CHEAT])
        [listing] = json.loads((await anyio.to_thread.run_sync(server.get, "/lobbies.json"))[1])
        assert listing["lobbies"]["lobbies"][0]["participants"] == [str(ANN), str(CHEAT)]
        assert {each["pid"] for each in listing["players"]} == {str(ANN), str(CHEAT)}

        await server.nexq("ban", CHEAT, "--reason", "999,999,999 \x1b[2J")
        await disconnected(cheat.client)
        assert await heard(ann, 2) == [(JOINED, CHEAT, gid, CHEAT), (DISCONNECTED, CHEAT, gid, CHEAT)]
        assert await Lobbies(ann).participants(gid) == [ANN]
        await assert_revoked(server, earlier_ticket)
        await assert_shut_out(server, CHEAT)

        [export] = await lines(server, "player", "export", CHEAT)
        assert export["plugins"]["ranking"]["scores"][0]["score"] == 999_999_999
        assert len(export["plugins"]["utility"]["unique_ids"]) == len(export["bans"]) == 1
        assert [each["type"] for each in export["history"]] == ["connected", "joined", "banned", "disconnected", "left"]
        assert export["history"][1]["participants"] == [ANN]
        shown = (await server.nexq("player", "show", CHEAT)).stdout
        assert "999999999" in shown
        assert "\x1b" not in shown

        assert "--yes" in (await server.nexq("player", "erase", CHEAT, check=False)).stderr
        await server.nexq("player", "erase", CHEAT, "--yes")
        [export] = await lines(server, "player", "export", CHEAT)
        assert not any(part for plugin in export["plugins"].values() for part in plugin.values())
        assert export["history"] == []
        board = await ranking.RankingClient(ann.client).get_ranking(TOP, 1, order(), 0, 0)
        assert (table(board), board.total) == ([(1, 70)], 1)

    server.stop()
    server.start()
    await assert_shut_out(server, CHEAT)
    history = await lines(server, "player", "history", ANN)
    assert (history[1]["joined_later"], history[-1]["type"]) == ([], "left")
    actions = await lines(server, "history")
    assert (actions[0]["type"], actions[0]["player"]) == ("banned", str(CHEAT))
    assert f"player erase {CHEAT}" in [each.get("command") for each in actions]
    await server.nexq("unban", CHEAT)
    await may_log_in(server, CHEAT)


@pytest.fixture(scope="module")
def games(tmp_path_factory, watched):
    server = Server(tmp_path_factory.mktemp("moderation"), plugins=STOCK_PLUGINS)
    red = server.add_game("red")
    blue = server.add_game("blue", "switch", {"plugins": [name for name in STOCK_PLUGINS if name != "matchmaking"]})
    red.config["listen"]["hpp-port"] = red.hpp_port
    with watched(server):
        yield red, blue


async def test_a_ban_can_be_for_one_game_and_expire(games):
    red, blue = games
    pid = red.new_pid()
    await red.nexq("ban", pid, "--game", "red", "--for", "1h")
    await assert_shut_out(red, pid)
    await may_log_in(blue, pid)
    await red.nexq("ban", pid, "--game", "red", "--for", "1s")

    async def expired():
        return await lines(red, "bans") == [[]]

    await eventually(expired)
    await may_log_in(red, pid)


async def test_a_ban_in_one_game_is_refused_under_a_ban_in_all(games):
    red, _ = games
    pid = red.new_pid()
    await red.nexq("ban", pid)
    assert "banned in all games" in (await red.nexq("ban", pid, "--game", "red", "--for", "1s", check=False)).stderr
    await red.nexq("unban", pid)


async def test_maintenance_refuses_logins_and_keeps_those_who_are_on(games):
    red, blue = games
    staying, late = red.new_pid(), red.new_pid()
    async with login(red, staying) as client:
        await red.nexq("maintenance", "on", "--game", "red")
        await assert_shut_out(red, late, "RendezVous::GameServerMaintenance")
        assert await Diagnostics(client).echo(b"on") == await Diagnostics(hpp(red, staying)).echo(b"on")
        await may_log_in(blue, late)
        assert "Maintenance on in red" in (await red.nexq("status")).stdout
        await red.nexq("maintenance", "off")
    await may_log_in(red, late)
    seen = [(each["game"], each.get("endpoint")) for each in await lines(red, "player", "history", staying)]
    assert seen == [("red", "secure"), ("red", "hpp"), ("red", None)]


async def test_a_plugins_commands_are_listed_explained_and_run(games):
    red, _ = games

    async def admin(*words, check=True):
        return await red.nexq("admin", *words, "--game", "red", check=check)

    async with player(red) as ann:
        gid = (await Lobbies(ann).auto_match(5)).id
        assert "matchmaking eject LOBBY PID\n    Take" in (await red.nexq("admin")).stdout
        assert (await admin("ranking", "board", "--help")).stdout.startswith("ranking board CATEGORY [--limit 20]")
        row = (await admin("matchmaking", "lobbies", "--limit", 1)).stdout.splitlines()[-1]
        assert row.split() == [str(gid), "5", "1/4", "true", str(ann.pid), str(ann.pid)]
        for words, code, text in [
            (["ranking", "bord"], 2, "did you mean board?"),
            (["ranking", "board", "x"], 2, "CATEGORY must be a number"),
            (["matchmaking", "close", 99], 1, "There is no lobby 99."),
        ]:
            failed = await admin(*words, check=False)
            assert (failed.returncode, text in failed.stderr) == (code, True), failed.stderr
        assert "--game" in (await red.nexq("admin", "matchmaking", "lobbies", check=False)).stderr
        elsewhere = await red.nexq("admin", "matchmaking", "lobbies", "--game", "blue", check=False)
        assert "matchmaking runs only in red, not in blue" in elsewhere.stderr

        await admin("matchmaking", "close", gid)
        assert await heard(ann, 1) == [(UNREGISTERED, ann.pid, gid, 0)]
    assert (await lines(red, "history"))[-1]["command"] == f"admin matchmaking close {gid}"
    assert [each["type"] for each in await lines(red, "history", "--lobby", gid)] == ["joined", "left"]


async def test_one_players_flood_is_left_out_of_the_history_and_flagged(games):
    red, _ = games
    async with player(red) as flooder:
        for _ in range(560):
            await Lobbies(flooder).auto_match(6)
        async with player(red) as victim:
            await Lobbies(victim).auto_match(6)
    met = [each for each in await lines(red, "player", "history", victim.pid) if each["type"] == "joined"]
    assert met[0]["participants"] == [flooder.pid]
    history = await lines(red, "player", "history", flooder.pid)
    assert len(history) < 1100
    assert [each["type"] for each in history].count("suppressed") == 1
    assert red.metric("nexq_history_dropped_total") > 0


async def test_bans_hold_and_history_waits_while_the_store_is_away(start, postgres):
    server = start(hpp=True, config={"store.url": postgres.new_database()})
    await server.nexq("ban", CHEAT)
    postgres.stop()
    try:
        await eventually(lambda: server.metric("nexq_store_available") == 0)
        await assert_shut_out(server, CHEAT)
        await may_log_in(server, ANN)
        assert "store is unavailable" in (await server.nexq("ban", ANN, check=False)).stderr
    finally:
        postgres.restart()
    await eventually(lambda: server.metric("nexq_store_available") == 1)
    assert [each["type"] for each in await lines(server, "player", "history", ANN)] == ["connected", "disconnected"]
