"""Every dialect that NintendoClients speaks carries calls intact."""

import datetime
import ipaddress
import random
import struct
from concurrent.futures import ThreadPoolExecutor

import anyio
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from nintendo.nex import prudp, ranking, rmc

from harness import Diagnostics, Server, eventually, hpp, login, player, refused

# An Echo request has 17 bytes around its data and a reply has 18, so these straddle both fragment sizes both ways.
SIZES = [0, 1, 944, 945, 946, 1282, 1283, 1284, 2582, 2583, 20_000]


def noise(size):
    return random.Random(size).randbytes(size)


def write_certificate(directory):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=test")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    pem = serialization.Encoding.PEM
    (directory / "cert.pem").write_bytes(
        builder.add_extension(loopback, False).sign(key, hashes.SHA256()).public_bytes(pem)
    )
    (directory / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )


async def idle(server):
    async with player(server) as watcher:
        async with player(server) as me:
            await anyio.sleep(15.5)
            assert await Diagnostics(me.client).echo(b"still here") == b"still here"
            assert await watcher.sees(me)

        async def gone():
            return not await watcher.sees(me)

        # Well before the 20 s after which silence alone would have ended it.
        await eventually(gone, timeout=10)


@pytest.fixture(scope="module", autouse=True)
def idlers(shared):
    """Clients that idle while the other tests run. The last test hears how they fared."""
    servers = [shared("wiiu"), shared("switch")]
    with ThreadPoolExecutor() as threads:
        yield [threads.submit(anyio.run, idle, server) for server in servers]


@pytest.fixture(scope="module")
def unusual(tmp_path_factory):
    """One server for all that the presets leave off: zlib, substreams, HTTPS, and a third worker."""
    directory = tmp_path_factory.mktemp("unusual")
    write_certificate(directory)
    config = {
        "game.compression": "zlib",
        "game.max-substream": 3,
        "listen.certificate": "cert.pem",
        "listen.private-key": "key.pem",
    }
    with Server(directory, workers=3, hpp=True, config=config) as server:
        yield server


@pytest.mark.parametrize("preset", ["wiiu", "3ds", "friends", "switch"])
async def test_each_preset_logs_in_registers_and_echoes_up_to_200_kb(preset, shared, start):
    server = shared(preset) if preset in ("wiiu", "switch") else start(preset)
    async with player(server) as me:
        diagnostics = Diagnostics(me.client)
        assert (await diagnostics.who_am_i())[:2] == (me.pid, me.connection_id)
        for size in [*SIZES, 200_000]:
            assert await diagnostics.echo(noise(size)) == noise(size)


async def test_a_reply_of_more_than_255_fragments_arrives_intact(stock):
    async with login(stock, stock.new_pid()) as client:
        assert await Diagnostics(client).fill(256 * 1400) == bytes(range(256)) * 1400


async def test_a_v0_client_is_served_on_the_port_of_a_v1_game(shared):
    server = shared("wiiu")
    async with player(server, settings=server.client_settings({"prudp.version": 0})) as me:
        assert await Diagnostics(me.client).echo(noise(5000)) == noise(5000)


async def test_the_framework_answers_what_a_handler_cannot(stock):
    async with login(stock, stock.new_pid()) as client:
        for error, protocol, method, body in [
            ("Core::NotImplemented", 95, 1, b""),
            ("Core::NotImplemented", 200, 1, b""),
            ("Core::NotImplemented", 96, 99, b""),
            ("Core::InvalidArgument", 96, 1, struct.pack("<I", 9) + b"short"),
            ("Core::Exception", 96, 6, b""),
            ("Core::BufferOverflow", 96, 3, struct.pack("<I", 8 << 20)),
        ]:
            with refused(error):
                await client.request(protocol, method, body)
        assert (await Diagnostics(client).call(9, buffer=b"unharmed")).buffer() == b"unharmed"


async def test_a_notification_reaches_another_player(stock):
    async with player(stock) as sender, player(stock) as target:
        await Diagnostics(sender.client).notify(target.pid, 123456, "こんにちは")
        event = await target.notifications.next()
    assert (event.pid, event.type, event.text) == (sender.pid, 123456, "こんにちは")


async def test_zlib_carries_what_compresses_and_what_does_not(unusual):
    async with player(unusual, settings=unusual.client_settings({"prudp.compression": 1})) as me:
        for data in [*map(noise, SIZES), bytes(50_000), b"squid " * 5000]:
            assert await Diagnostics(me.client).echo(data) == data


async def test_each_substream_is_answered_on_itself(unusual):
    settings = unusual.client_settings({"prudp.compression": 1, "prudp.max_substream_id": 3})
    async with prudp.connect(settings, "127.0.0.1", unusual.auth_port) as client:
        for size in (10, 4000):
            bodies = [struct.pack("<I", size + substream) + noise(size + substream) for substream in range(4)]
            for substream, body in enumerate(bodies):
                await client.send(rmc.RMCMessage.request(settings, 96, 1, size + substream, body).encode(), substream)
            for substream, body in enumerate(bodies):
                reply = rmc.RMCMessage.parse(settings, await client.recv(substream))
                assert (reply.call_id, reply.body) == (size + substream, body)


async def test_three_workers_share_the_calls_and_each_client_keeps_its_order(unusual):
    settings = unusual.client_settings({"prudp.compression": 1})
    workers = set()

    async def pipeline(client):
        # All are sent before any is answered. Run side by side, the shorter sleeps would end first.
        calls = [(2, struct.pack("<I", 120 - 30 * step)) if step % 2 else (4, b"") for step in range(5)] * 2
        for call_id, (method, body) in enumerate(calls):
            await client.send(rmc.RMCMessage.request(settings, 96, method, call_id, body).encode())
        replies = [rmc.RMCMessage.parse(settings, await client.recv()) for _ in calls]
        assert [(reply.call_id, reply.method) for reply in replies] == [(i, call[0]) for i, call in enumerate(calls)]
        workers.update(struct.unpack("<III", reply.body)[2] for reply in replies if reply.method == 4)

    async def connect():
        async with prudp.connect(settings, "127.0.0.1", unusual.auth_port) as client:
            await pipeline(client)

    async def all_have_answered():
        # The front passes over a worker that stalls, so one burst may not reach all.
        async with anyio.create_task_group() as group:
            for _ in range(30):
                group.start_soon(connect)
        return len(workers) == 3

    await eventually(all_have_answered, timeout=90)
    status = unusual.status()
    assert workers == {worker["pid"] for worker in status["workers"]}
    assert status["front"]["pid"] not in workers


@pytest.mark.parametrize("scheme", ["http", "https"])
async def test_hpp_serves_whoever_signs_with_the_right_password(scheme, shared, unusual):
    server = shared("wiiu") if scheme == "http" else unusual
    authority = None if scheme == "http" else str(server.directory / "cert.pem")
    pid = server.new_pid()
    diagnostics = Diagnostics(hpp(server, pid, authority=authority))

    assert (await diagnostics.who_am_i()).pid == pid
    for data in (b"", b"\r\n--\r\n", noise(200_000)):
        assert await diagnostics.echo(data) == data
    with refused("Core::NotImplemented"):
        await hpp(server, pid, authority=authority).request(11, 5, b"")
    for claimed, secret in ((pid, "wrong"), (7, "nobody's")):
        with refused("PythonCore::ValidationError"):
            await Diagnostics(hpp(server, claimed, secret=secret, authority=authority)).echo(b"")


async def test_hpp_and_a_connection_reach_the_same_plugin(shared):
    server = shared("wiiu")
    async with player(server) as me:
        await ranking.RankingClient(hpp(server, me.pid)).upload_common_data(b"by HTTP", 0)
        assert await ranking.RankingClient(me.client).get_common_data(0) == b"by HTTP"


def test_an_idle_client_lives_on_its_pings_and_is_gone_once_it_disconnects(idlers):
    for idler in idlers:
        idler.result()
