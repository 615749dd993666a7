"""`nexq doctor` and `nexq trace`, after NintendoClients has met a server that does not fit it."""

import contextlib
import hmac
import json
import random
import socket
import ssl
import time

import anyio
import pytest
from nintendo.nex import common, kerberos, rmc

from harness import (
    Diagnostics,
    Server,
    assert_revoked,
    assert_ticket_dropped,
    eventually,
    free_port,
    hpp,
    login,
    refused,
    ticket,
)
from harness.lobbies import QUICK_LOGINS

pytestmark = pytest.mark.anyio

IMPATIENT = {"prudp.resend_timeout": 0.2, "prudp.resend_limit": 1}
SPLATOON, MARIO_KART_7 = "6f599f81", "6181dff1"


@pytest.fixture(scope="module")
def games(tmp_path_factory, watched):
    """A game for each mistake, so that no finding can be taken for another's."""
    server = Server(
        tmp_path_factory.mktemp("doctor"), config=QUICK_LOGINS | {"settings.diagnostics.allow-public": True}
    )
    configs = {
        "key": ("wiiu", {"game.access-key": "12345678", "listen.hpp-port": free_port()}),
        "old": ("3ds", {"game.access-key": "12345678"}),
        "sum": ("3ds", {"game.access-key": MARIO_KART_7[::-1]}),
        "version": ("wiiu", {"game.prudp-version": "v0"}),
        "layout": ("3ds", {}),
        "rule": ("3ds", {}),
        "tickets": ("wiiu", {}),
        "tls": ("switch", {}),
        "address": ("wiiu", {"listen.public-host": "127.0.0.1", "listen.public-port": free_port()}),
        "methods": ("wiiu", {"methods.deny": ["96:3"]}),
        "junk": ("wiiu", {}),
        "stranger": ("wiiu", {}),
        "arrival": ("wiiu", {}),
    }
    games = {name: server.add_game(name, *config) for name, config in configs.items()}
    games["key"].hpp_port = configs["key"][1]["listen.hpp-port"]
    with watched(server):
        yield games


async def doctor(games, name):
    return (await games[name].nexq("doctor", "--game", name)).stdout


async def fail_to_log_in(server, overrides=None):
    """NintendoClients raises or hangs, according to where it stops."""
    with contextlib.suppress(Exception), anyio.move_on_after(1):
        async with login(server, 1000, settings=server.client_settings(IMPATIENT | (overrides or {}))):
            pytest.fail("The login succeeded.")


@pytest.mark.parametrize(
    ("name", "client", "findings"),
    [
        (
            "key",
            {"prudp.access_key": SPLATOON},
            ["Splatoon", f"games.key.game.access-key: {SPLATOON}", "title: splatoon"],
        ),
        ("key", {"prudp.access_key": "0badc0de"}, ["not in the catalogue"]),
        ("old", {"prudp.access_key": MARIO_KART_7}, [f"{MARIO_KART_7}, of Mario Kart 7"]),
        ("sum", {"prudp.access_key": MARIO_KART_7}, [f"games.sum.game.access-key: {MARIO_KART_7}"]),
        ("version", {}, ["games.version.game.prudp-version: v1"]),
        (
            "layout",
            {"prudp_v0.flags_version": 0, "prudp_v0.checksum_version": 0},
            ["flags-size: 1", "checksum-size: 4"],
        ),
        ("rule", {"prudp_v0.signature_version": 1}, ["games.rule.game.v0-signature: friends"]),
    ],
)
async def test_a_wrong_key_or_dialect_is_named_with_the_setting_that_fits(games, name, client, findings):
    await fail_to_log_in(games[name], client)

    report = await doctor(games, name)

    assert [finding for finding in findings if finding not in report] == [], report


async def test_the_key_of_an_hpp_request_is_named(games):
    client = hpp(games["key"], 1000)
    client.settings["prudp.access_key"] = MARIO_KART_7
    with pytest.raises(ValueError, match="failed with status"):
        await Diagnostics(client).echo(b"x")

    assert f"game.access-key: {MARIO_KART_7}" in await doctor(games, "key")


async def test_refused_logins_and_tickets_are_told_apart(games):
    server = games["tickets"]
    with refused("RendezVous::InvalidUsername"):
        await ticket(server, 7)
    foreign = await ticket(games["junk"], 1000)
    await assert_ticket_dropped(server, foreign, 'reason="bad_ticket"')
    held = await ticket(server, 1001)
    await server.nexq("kick", 1001, check=False)
    await assert_revoked(server, held)

    report = await doctor(games, "tickets")

    assert "refused with RendezVous::InvalidUsername" in report
    assert "this server did not issue it" in report
    assert "refused as revoked" in report
    refusals = (await server.nexq("trace", "--error", "--player", 7)).stdout
    assert 'Login(name="7")' in refusals
    assert 'Login(name="1001")' in (await server.nexq("trace", "--player", 1001)).stdout


async def test_a_stale_ticket_is_named(games):
    server = games["tickets"]
    credentials, settings = await ticket(server, 1002), server.client_settings()
    secret = (server.state / "secret").read_bytes()
    key = hmac.digest(secret, b"nexq kerberos server key 1 of tickets", "sha256")[:16]
    inner = kerberos.ServerTicket.decrypt(credentials.ticket.internal, key, settings)
    inner.timestamp = common.DateTime.fromtimestamp(time.time() - 2 * 86400)
    credentials.ticket.internal = inner.encrypt(key, settings)
    await assert_ticket_dropped(server, credentials, 'reason="expired_ticket"')

    assert "ticket was stale" in await doctor(games, "tickets")


@pytest.mark.filterwarnings("ignore:ssl.TLSVersion")
async def test_an_old_tls_version_is_named(games):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.set_ciphers("DEFAULT:@SECLEVEL=0")
    context.minimum_version = context.maximum_version = ssl.TLSVersion.TLSv1_1
    with socket.create_connection(("127.0.0.1", games["tls"].auth_port)) as plain, pytest.raises(ssl.SSLError):
        context.wrap_socket(plain)

    report = await doctor(games, "tls")

    assert "TLSv1.1" in report
    assert "games.tls.listen.legacy-tls: true" in report


async def test_a_public_address_that_nobody_reaches_is_named(games):
    server = games["address"]

    async def named():
        await fail_to_log_in(server)
        return f"public address 127.0.0.1:{server.config['listen']['public-port']}" in await doctor(games, "address")

    await eventually(named)


async def test_methods_that_nobody_serves_are_named_and_traced(games):
    server = games["methods"]
    async with login(server, 1000) as client:
        for protocol, method in ((110, 1), (96, 3), (199, 7)):
            with refused("Core::NotImplemented"):
                await client.request(protocol, method, b"\xca\xfe")
        with refused("Core::InvalidArgument"):
            await client.request(96, 1, b"\xbe\xef")

    report = await doctor(games, "methods")

    assert "add +utility to games.methods.plugins" in report
    assert "add +storage-manager to games.methods.plugins" in report
    assert "methods.deny turns it off" in report
    assert "199:7, which nobody serves" in report
    assert "does not fit its method: Diagnostics.Echo, at Diagnostics.echo() data." in report
    assert "never reached" not in report
    trace = ("trace", "--game", "methods", "--error", "--json")
    hidden = [json.loads(line) for line in (await server.nexq(*trace)).stdout.splitlines()]
    shown = [json.loads(line) for line in (await server.nexq(*trace, "--reveal")).stdout.splitlines()]
    assert [call["method"] for call in hidden] == ["110:1", "96:3", "199:7", "Diagnostics.Echo"]
    assert [call["parameters"]["hex"] for call in hidden] == [None, None, None, "beef"]
    assert [call["parameters"]["hex"] for call in shown] == ["cafe", "cafe", "cafe", "beef"]


async def test_a_stranger_hides_no_finding_and_a_message_that_is_too_large_is_named(games):
    server = games["stranger"]
    async with login(server, 1000) as client:
        with refused("Core::NotImplemented"):
            await client.request(151, 1, b"")
    async with rmc.connect(server.client_settings(), "127.0.0.1", server.auth_port) as stranger:
        for method in range(1, 21):
            with refused("Core::NotImplemented"):
                await stranger.request(199, method, b"")
            # A full sample replaces at most one row in 100 ms.
            await anyio.sleep(0.11)
    with contextlib.suppress(Exception), anyio.move_on_after(5):
        async with rmc.connect(server.client_settings(), "127.0.0.1", server.auth_port) as stranger:
            await stranger.request(10, 1, bytes(20000))

    report = await doctor(games, "stranger")

    assert "151:1, which nobody serves." in report
    assert "199:20, which nobody serves before login." in report
    assert "raise limits.login-message-size" in report


async def test_a_login_that_never_arrives_is_not_hidden_by_another_players(games):
    server = games["arrival"]
    await ticket(server, 1001)
    async with login(server, 1000):
        pass

    async def named():
        return "never reached the secure server" in await doctor(games, "arrival")

    await eventually(named)
    await ticket(server, 1001)
    assert await named()


async def test_a_flood_of_junk_is_one_finding_and_players_go_on(games):
    server, junk = games["junk"], random.Random(1)
    async with login(server, 1000) as client:
        for _ in range(200):
            with socket.socket(type=socket.SOCK_DGRAM) as stranger:
                for _ in range(50):
                    stranger.sendto(junk.randbytes(junk.randrange(22, 200)), ("127.0.0.1", server.auth_port))
            assert await Diagnostics(client).echo(b"x") == b"x"

    assert server.metric('nexq_packets_dropped_total{game="junk"}') > 5000
    assert (await doctor(games, "junk")).count("start no PRUDP connection") == 1


def test_without_a_server_the_store_and_the_ports_are_checked(tmp_path):
    server = Server(tmp_path, config={"store.url": f"jdbc:postgresql://127.0.0.1:{free_port()}/nexq"})
    with socket.socket(type=socket.SOCK_DGRAM) as squatter:
        squatter.bind(("127.0.0.1", server.auth_port))
        report = server.offline("doctor").stdout

    assert "The store is unavailable" in report
    assert f"Cannot listen on UDP port {server.auth_port}" in report
    assert "Socket buffers" in report
