"""Players at NintendoClients' default timeouts, while the front is replaced under them."""

import asyncio
import contextlib
import copy
import json
import random
import socket
import ssl

import anyio
import pytest

from harness import STOCK_PLUGINS, Diagnostics, Server, disconnected, eventually, free_port, hpp, login, player
from harness.friends import console
from harness.lobbies import JOINED, QUICK_LOGINS, Lobbies, heard

LOSS = 0.005


class LossyPort(asyncio.DatagramProtocol):
    """Stands in for a UDP port, and loses datagrams both ways."""

    def __init__(self, target, dice):
        self.target, self.dice, self.lost, self.exits = target, dice, 0, {}

    def connection_made(self, transport):
        self.transport = transport

    def loses(self):
        lost = self.dice.random() < LOSS
        self.lost += lost
        return lost

    def datagram_received(self, data, client):
        if client not in self.exits:
            self.exits[client] = own = socket.socket(type=socket.SOCK_DGRAM)
            own.setblocking(False)
            own.connect(("127.0.0.1", self.target))
            asyncio.get_running_loop().add_reader(own, self.answer, own, client)
        if not self.loses():
            self.exits[client].send(data)

    def answer(self, own, client):
        data = own.recv(4096)
        if not self.loses():
            self.transport.sendto(data, client)

    def connection_lost(self, _):
        for own in self.exits.values():
            asyncio.get_running_loop().remove_reader(own)
            own.close()


@contextlib.asynccontextmanager
async def lossy(game):
    port = LossyPort(game.secure_port, random.Random(game.preset))
    address = ("127.0.0.1", game.config["listen"]["public-port"])
    transport, _ = await asyncio.get_running_loop().create_datagram_endpoint(lambda: port, address)
    with contextlib.closing(transport):
        yield port


@contextlib.asynccontextmanager
async def tls_proxy(game):
    """Returns the game as the clients of the proxy see it. It passes bytes on in pieces that end inside frames."""
    certificate, key = game.certificate, game.certificate.with_name("key.pem")
    certificate.parent.mkdir(exist_ok=True)
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=proxy -addext subjectAltName=IP:127.0.0.1"
    await anyio.run_process(["openssl", *request.split(), "-out", certificate, "-keyout", key])
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)

    async def pump(source, target):
        with contextlib.suppress(OSError), contextlib.closing(target):
            while data := await source.read(900):
                target.write(data)
                await anyio.sleep(0.002)

    async def serve(client_in, client_out):
        server_in, server_out = await asyncio.open_connection("127.0.0.1", game.auth_port)
        await asyncio.gather(pump(client_in, server_out), pump(server_in, client_out))

    seen = copy.copy(game)
    seen.auth_port = game.config["listen"]["public-port"]
    with contextlib.closing(await asyncio.start_server(serve, "127.0.0.1", seen.auth_port, ssl=context)):
        yield seen


def rewrite(server):
    server.config_file.write_text(json.dumps(server.config))


async def front_pid(server):
    return json.loads((await server.nexq("status", "--json")).stdout)["front"]["pid"]


async def keep_calling(who, partner, over):
    """Each Notify pushes its number, so one that ran twice or never would show in the partner's inbox."""
    calls, dice, number = Diagnostics(who.client), random.Random(who.pid), 0
    while not over.is_set():
        data = dice.randbytes(dice.randrange(3000, 6000))
        assert await calls.echo(data) == data
        await calls.notify(partner.pid, number, "")
        number += 1
        await anyio.sleep(0.03)
    await eventually(lambda: len(partner.notifications.received) >= number)
    assert [event.type for event in partner.notifications.received] == list(range(number))


@pytest.mark.parametrize("restarts", [2, pytest.param(20, marks=pytest.mark.long)])
async def test_players_on_every_transport_play_on_through_restarts(tmp_path, watched, restarts):
    server = Server(tmp_path, plugins=STOCK_PLUGINS, config={"settings.diagnostics.allow-public": True})
    games = [
        server.add_game(preset, preset, QUICK_LOGINS | {"listen.public-port": free_port(), "listen.tls": False})
        for preset in ("3ds", "wiiu", "switch")
    ]
    social = server.add_game("friends", "friends", {"plugins": ["auth", "secure", "friends"]})
    async with contextlib.AsyncExitStack() as stack:
        enter = stack.enter_async_context
        stack.enter_context(watched(server))
        ports = [await enter(lossy(game)) for game in games[:2]]
        games[2] = await enter(tls_proxy(games[2]))
        pairs = [[await enter(player(game)) for _ in range(2)] for game in games]
        lobbies = []
        for owner, guest in pairs[1:]:
            lobbies.append(await Lobbies(owner).auto_match(1))
            await Lobbies(guest).auto_match(1)
            assert (await heard(owner, 1))[0][0] == JOINED
        ada, ben = [await enter(console(social, pid)) for pid in (1000, 1001)]
        await ada.refresh()
        await ben.refresh()
        await ada.befriend(ben)
        sleeper = await enter(login(games[1], 1002))

        async def listed():
            rows = json.loads((await server.nexq("connections", "--json")).stdout)
            return sorted((row["connection"], row["pid"]) for row in rows["connections"] if row["pid"])

        before, fronts, over = await listed(), [await front_pid(server)], anyio.Event()
        async with anyio.create_task_group() as tasks:
            for one, other in pairs:
                tasks.start_soon(keep_calling, one, other, over)
                tasks.start_soon(keep_calling, other, one, over)
            answered_by = []

            async def sleep_on():
                while not over.is_set():
                    began = server.log().count("Took over")
                    await Diagnostics(sleeper).sleep(10_000)
                    answered_by.append(server.log().count("Took over") - began)

            tasks.start_soon(sleep_on)
            for _ in range(restarts):
                await server.nexq("restart")
                fronts.append(await front_pid(server))
            over.set()

        assert len(set(fronts)) == restarts + 1
        assert any(answered_by), "no handler ran across a restart"
        assert sum(port.lost for port in ports) > 0
        assert await listed() == before
        for (owner, guest), lobby in zip(pairs[1:], lobbies, strict=True):
            assert await Lobbies(guest).participants(lobby.id) == [owner.pid, guest.pid]
        for one, other in pairs:
            assert (await Diagnostics(one.client).who_am_i()).connection_id == one.connection_id
            assert await one.sees(other)
        [friend] = (await ben.refresh()).friends
        assert (friend.nna_info.principal_info.pid, friend.presence.is_online) == (ada.pid, True)
    assert " ERROR " not in server.log()


async def test_a_reload_adds_and_removes_games_and_asks_before_it_disconnects_anybody(tmp_path, watched):
    server = Server(tmp_path)
    port = free_port()
    stays = server.add_game("stays", config=QUICK_LOGINS | {"listen.hpp-port": port})
    stays.hpp_port = port
    goes = server.add_game("goes", config=QUICK_LOGINS)
    with watched(server):
        async with login(stays, 1000) as kept, login(goes, 1001) as lost:
            del server.config["games"]["goes"]
            added = server.add_game("added", "switch")
            server.config["pools"] = {"own": {"games": ["added"]}}
            rewrite(server)
            refusal = await server.nexq("reload", check=False)
            assert refusal.returncode == 1
            assert "would disconnect 1 player (goes: the game is removed). To go on, add --yes." in refusal.stderr
            assert await Diagnostics(lost).echo(b"still here") == b"still here"

            over = anyio.Event()

            async def keep_posting():
                calls = Diagnostics(hpp(stays, 1002))
                while not over.is_set():
                    await calls.sleep(200)

            async with anyio.create_task_group() as tasks:
                tasks.start_soon(keep_posting)
                tasks.start_soon(keep_posting)
                assert "It disconnected 1 player" in (await server.nexq("reload", "--yes")).stdout
                over.set()
            await disconnected(lost)
            assert await Diagnostics(kept).echo(b"kept") == b"kept"

            async with login(added, 1003):
                refusal = await server.nexq("restart", check=False)
                assert "1 player (added: TLS that ends in the front cannot be handed over)" in refusal.stderr
    assert " ERROR front" not in server.log()
