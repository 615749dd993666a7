"""Three nodes on loopback, with a real NATS and PostgreSQL."""

import collections
import contextlib
import os
import random
import time
from concurrent.futures import ThreadPoolExecutor

import anyio
import pytest
from nintendo.nex import authentication, kerberos, nattraversal, rmc

from harness import (
    STOCK_PLUGINS,
    Diagnostics,
    Server,
    assert_revoked,
    authenticate,
    disconnected,
    eventually,
    login,
    password,
    present,
    refused,
    ticket,
)
from harness.lobbies import DISCONNECTED, HOST_CHANGED, JOINED, OWNER_CHANGED, Lobbies, at_once, crowd, heard


@pytest.fixture(scope="module")
def nodes(tmp_path_factory, watched, postgres, nats):
    directory = tmp_path_factory.mktemp("cluster")
    (directory / "secret").write_bytes(os.urandom(32))
    shared = {
        "game.key-derivation": "salted",
        "store.url": postgres.new_database(),
        "cluster.nats": nats,
        "cluster.secret-file": str(directory / "secret"),
    }
    servers = [
        Server(directory / name, plugins=STOCK_PLUGINS, config=shared | {"cluster.node": name}) for name in "abc"
    ]
    with contextlib.ExitStack() as running:
        with ThreadPoolExecutor() as threads:
            list(threads.map(lambda server: running.enter_context(watched(server)), servers))
        yield servers


async def settle(nodes, online):
    """Waits until the first node sees that all are ready, with these numbers of players in any order."""

    async def settled():
        seen = (await anyio.to_thread.run_sync(nodes[0].status))["nodes"]
        return sorted((node["state"], node["online"]) for node in seen) == [("ready", n) for n in sorted(online)]

    await eventually(settled)


def node_of(nodes, who):
    return [node.secure_port for node in nodes].index(who.client.remote_address()[1])


async def one_on_each(nodes, people):
    """Logs three players in at the first node, which hands out the least loaded."""
    players = []
    for index in range(3):
        await settle(nodes, [1] * index + [0] * (3 - index))
        players += await people.add(nodes[0])
    # A tie goes to the node that joined first.
    players.sort(key=lambda who: node_of(nodes, who))
    assert [node_of(nodes, who) for who in players] == [0, 1, 2]
    return players


async def test_game_modes_fill_side_by_side_on_all_nodes_and_no_lobby_fills_twice(nodes):
    await settle(nodes, [0, 0, 0])
    async with crowd() as people:
        players = await one_on_each(nodes, people) + await people.add(nodes[0], 45)
        modes = {who.pid: 50 + index % 3 for index, who in enumerate(players)}
        matched = await at_once(players, lambda who: Lobbies(who).auto_match(modes[who.pid]))
        counts = collections.defaultdict(list)
        for lobby in matched:
            counts[lobby.id].append(lobby.num_participants)
        assert [sorted(each) for each in counts.values()] == [[1, 2, 3, 4]] * 12

        async def wander(who):
            """A player who changes modes while seated needs two partitions."""
            moves = random.Random(who.pid)
            for _ in range(5):
                assert (await Lobbies(who).auto_match(50 + moves.randrange(3), flags=0x10)).num_participants <= 4

        await at_once(players, wander)
        lobbies = Lobbies(players[0])
        for lobby in [lobby for mode in (50, 51, 52) for lobby in await lobbies.browse(mode)]:
            seated = await lobbies.extension.get_simple_playing_session([who.pid for who in players], True)
            assert lobby.num_participants == sum(seat.gid == lobby.id for seat in seated) <= 4


async def test_players_of_three_nodes_share_a_lobby_and_probe_each_other(nodes):
    async with crowd() as people:
        host, *guests = players = await one_on_each(nodes, people)
        assert len({who.connection_id for who in players}) == 3
        [gid] = {(await Lobbies(who).auto_match(1)).id for who in players}
        assert await heard(host, 2) == [(JOINED, who.pid, gid, who.pid) for who in guests]

        for guest in guests:
            urls = await Lobbies(guest).basic.get_session_urls(gid)
            assert {url["RVCID"] for url in urls} == {host.connection_id}
            await nattraversal.NATTraversalClient(guest.client).request_probe_initiation_ext(urls, guest.public_url)
            probe = await host.probes.next()
            assert repr(probe) == repr(guest.public_url)
            await nattraversal.NATTraversalClient(host.client).request_probe_initiation_ext([probe], host.public_url)
            assert repr(await guest.probes.next()) == repr(host.public_url)


async def test_matching_on_all_nodes_at_once_over_fills_nothing(nodes):
    async with crowd() as people:
        players = await people.add(nodes[0], 60)
        assert {node_of(nodes, who) for who in players} == {0, 1, 2}
        seats = collections.defaultdict(list)
        for lobby in await at_once(players, lambda who: Lobbies(who).auto_match(2)):
            seats[lobby.id].append(lobby.num_participants)
        assert [sorted(counts) for counts in seats.values()] == [[1, 2, 3, 4]] * 15
        assert [lobby.num_participants for lobby in await Lobbies(players[0]).browse(2)] == [4] * 15


async def test_a_connect_that_one_node_accepted_is_refused_by_another(nodes):
    a, b, c = nodes
    pid, settings = a.new_pid(), a.client_settings()
    async with authenticate(a) as client:
        reply = await authentication.AuthenticationClient(client).login(str(pid))
    key = kerberos.KeyDerivationNew(1, 1).derive_key(password(pid).encode(), pid)
    credentials = kerberos.Credentials(kerberos.ClientTicket.decrypt(reply.ticket, key, settings), pid, 1)

    def connect(node):
        # The same challenge makes the same CONNECT payload.
        random.seed(1)
        return rmc.connect(settings, "127.0.0.1", node.secure_port, 1, None, credentials)

    async def replay():
        with contextlib.suppress(Exception):
            async with connect(c) as client:
                served.append(await Diagnostics(client).who_am_i())

    served = []
    await eventually(lambda: c.metric("nexq_directory_entries") == 0)
    async with connect(b) as first:
        assert (await Diagnostics(first).who_am_i()).pid == pid
        await eventually(lambda: c.metric("nexq_directory_entries") > 0)
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(replay)
            await eventually(lambda: c.metric('nexq_packets_dropped_total{reason="replayed_connect"}') > 0)
            tasks.cancel_scope.cancel()
        assert served == []
        assert await Diagnostics(first).echo(b"still here") == b"still here"
    random.seed()


async def test_a_kick_on_one_node_revokes_the_ticket_on_all(nodes):
    a, b, _ = nodes
    pid = a.new_pid()
    credentials = await ticket(b, pid)
    async with present(b, credentials) as client:
        await settle(nodes, [0, 0, 1])
        await anyio.to_thread.run_sync(a.command, "kick", str(pid))
        await disconnected(client)
    for node in nodes:
        await assert_revoked(node, credentials)
    async with present(b, await ticket(a, pid)) as client:
        assert await Diagnostics(client).echo(b"back") == b"back"


async def test_a_ban_and_maintenance_hold_on_every_node(nodes):
    async with crowd() as people:
        *_, cheat = await one_on_each(nodes, people)
        await nodes[0].nexq("ban", cheat.pid)
        await disconnected(cheat.client)
        await nodes[1].nexq("maintenance", "on")
        for node in nodes:
            for pid, error in ((cheat.pid, "AccountDisabled"), (node.new_pid() - 500, "GameServerMaintenance")):
                with refused(f"RendezVous::{error}"):
                    async with login(node, pid):
                        pass
        await nodes[2].nexq("maintenance", "off")
        await nodes[0].nexq("player", "erase", cheat.pid, "--yes")
        assert (await nodes[2].nexq("player", "history", cheat.pid, "--json")).stdout == ""


async def test_the_players_of_a_killed_node_leave_their_lobbies_and_come_back_elsewhere(nodes):
    async with crowd() as people:
        third, heir, owner = await one_on_each(nodes, people)
        [gid] = {(await Lobbies(who).auto_match(3)).id for who in (owner, heir, third)}

        nodes[2].kill()
        killed = time.monotonic()
        people.vanish(owner)
        migration = [(OWNER_CHANGED, owner.pid, gid, heir.pid), (HOST_CHANGED, owner.pid, gid, 0)]
        assert await heard(heir, 3) == [*migration, (DISCONNECTED, owner.pid, gid, owner.pid)]
        print(f"The lobby had a new owner {time.monotonic() - killed:.1f} s after the kill.")
        assert await heard(third, 2) == migration
        assert await Lobbies(third).participants(gid) == [heir.pid, third.pid]

        [back] = await people.add(nodes[1], pids=[owner.pid])
        lobby = await Lobbies(back).auto_match(3)
        assert (lobby.id, lobby.owner, lobby.num_participants) == (gid, heir.pid, 3)


@pytest.mark.long
async def test_several_games_share_a_cluster_and_nothing_else(tmp_path, watched, postgres, nats):
    (tmp_path / "secret").write_bytes(os.urandom(32))
    shared = {
        "game.key-derivation": "salted",
        "store.url": postgres.new_database(),
        "cluster.nats": nats,
        "cluster.secret-file": str(tmp_path / "secret"),
        "cluster.lease": "3s",
    }
    servers = [Server(tmp_path / name, plugins=STOCK_PLUGINS, config=shared | {"cluster.node": name}) for name in "ab"]
    red, blue = ([server.add_game(name) for server in servers] for name in ("red", "blue"))
    with watched(servers[0]), watched(servers[1]):
        await settle(servers, [0, 0])
        async with crowd() as players:
            [ann] = await players.add(red[0], pids=[1000])
            await settle(servers, [1, 0])
            [bob] = await players.add(red[1], pids=[1001])
            [other_ann] = await players.add(blue[0], pids=[1000])
            assert [node_of(red, ann), node_of(red, bob), node_of(blue, other_ann)] == [0, 1, 0]
            await settle(servers, [2, 1])

            await Diagnostics(other_ann.client).notify(1001, 1, "from blue")
            await Diagnostics(ann.client).notify(1001, 1, "from red")
            assert (await bob.notifications.next()).text == "from red"
            gid = (await Lobbies(ann).auto_match(1)).id
            assert (await Lobbies(bob).auto_match(1)).id == gid
            assert await Lobbies(other_ann).browse(1) == []

            await anyio.to_thread.run_sync(servers[1].kill)

            async def cleaned_up():
                return await Lobbies(ann).participants(gid) == [1000]

            await eventually(cleaned_up)
