"""Every dialect that NintendoClients speaks carries calls intact."""

import datetime
import ipaddress
import json
import os
import random
import socket
import ssl
import struct
import subprocess
from concurrent.futures import ThreadPoolExecutor

import anyio
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from nintendo.nex import prudp, ranking, rmc

from harness import DISTRIBUTION, Diagnostics, Server, eventually, hpp, login, player, refused
from harness.system import java_home

# An Echo request has 17 bytes around its data and a reply has 18, so these straddle both fragment sizes both ways.
SIZES = [0, 1, 944, 945, 946, 1282, 1283, 1284, 2582, 2583, 20_000]

OLD_TLS = [ssl.TLSVersion.TLSv1, ssl.TLSVersion.TLSv1_1]
SUPPORTED_VERSIONS = b"\x00\x2b"
RSA_KEY_EXCHANGE = {0x2F, 0x35, 0x3C, 0x3D, 0x9C, 0x9D}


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


def old_handshake(port, version, certificate):
    """Does what a Wii U or 3DS can: one old version, and RSA key exchange. Returns the status line of a GET."""
    context = ssl.create_default_context(cafile=certificate)
    context.set_ciphers("AES128-SHA:AES256-SHA:@SECLEVEL=0")
    context.minimum_version = context.maximum_version = version
    with (
        socket.create_connection(("127.0.0.1", port), 30) as plain,
        context.wrap_socket(plain, server_hostname="127.0.0.1") as secured,
    ):
        secured.sendall(b"GET /nowhere HTTP/1.1\r\n\r\n")
        return secured.recv(12)


def offered_by(client):
    """Reads a ClientHello, and returns the cipher suites and the TLS versions in it."""

    def field(data, width):
        size = int.from_bytes(data[:width])
        return data[width : width + size], data[width + size :]

    def numbers(data):
        return {number for (number,) in struct.iter_unpack(">H", data)}

    with client.makefile("rb") as stream:
        hello = stream.read(int.from_bytes(stream.read(5)[3:]))
    _session, rest = field(hello[38:], 1)
    suites, rest = field(rest, 2)
    _compression, rest = field(rest, 1)
    extensions, _ = field(rest, 2)
    while extensions[:2] != SUPPORTED_VERSIONS:
        _, extensions = field(extensions[2:], 2)
    return numbers(suites), numbers(field(extensions[4:], 1)[0])


@pytest.fixture(params=[17, 25])
def java(request, monkeypatch):
    """Runs the test's servers on each of these versions of Java."""
    monkeypatch.setenv("JAVA_HOME", java_home(request.param))


CLOSE_AFTER = 20


async def idle(server):
    async with player(server) as watcher:
        async with player(server) as me:
            await anyio.sleep(CLOSE_AFTER + 5)
            assert await Diagnostics(me.client).echo(b"still here") == b"still here"
            assert await watcher.sees(me)

        async def gone():
            return not await watcher.sees(me)

        # Well before silence alone would have ended it.
        await eventually(gone, timeout=CLOSE_AFTER / 2)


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


async def test_the_3ds_preset_serves_v0_and_v1_from_the_address_that_they_called(start):
    config = {"listen.host": "0.0.0.0", "listen.public-host": "127.0.0.2"}
    server = start("3ds", plugins=["auth", "secure"], config=config)
    for version in (0, 1):
        async with player(server, settings=server.client_settings({"prudp.version": version})) as me:
            assert me.client.remote_address()[0] == "127.0.0.2"
            assert me.connection_id


@pytest.mark.filterwarnings("ignore:ssl.TLSVersion")
@pytest.mark.long_with("25")
def test_legacy_tls_serves_an_old_console_with_the_self_signed_certificate(java, start):
    server = start("switch", plugins=["diagnostics"], hpp=True, config={"listen.legacy-tls": True})
    for port in (server.auth_port, server.hpp_port):
        for version in (*OLD_TLS, ssl.TLSVersion.TLSv1_2):
            assert old_handshake(port, version, server.certificate) == b"HTTP/1.1 404"


@pytest.mark.filterwarnings("ignore:ssl.TLSVersion")
def test_old_tls_is_refused_by_default(shared):
    server = shared("switch")
    for version in OLD_TLS:
        with pytest.raises(ssl.SSLError, match="PROTOCOL_VERSION"):
            old_handshake(server.auth_port, version, server.certificate)


def test_legacy_tls_does_not_weaken_the_fronts_own_connections(java, tmp_path):
    (tmp_path / "secret").write_bytes(os.urandom(32))
    with socket.create_server(("127.0.0.1", 0)) as nats:
        nats.settimeout(60)
        config = {
            "listen": {"legacy-tls": True},
            "store": {"url": "jdbc:postgresql://127.0.0.1/unreached"},
            "cluster": {"node": "a", "nats": f"tls://127.0.0.1:{nats.getsockname()[1]}", "secret-file": "secret"},
        }
        (tmp_path / "nexq.yaml").write_text(json.dumps(config))
        command = [DISTRIBUTION / "bin/nexq", "front", "--config", tmp_path / "nexq.yaml", "--dir", tmp_path / "run"]
        with subprocess.Popen(command) as front:
            try:
                with nats.accept()[0] as client:
                    client.settimeout(60)
                    client.sendall(b'INFO {"tls_required": true, "max_payload": 1024, "proto": 1}\r\n')
                    suites, versions = offered_by(client)
            finally:
                front.kill()
    assert versions == {ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3}
    assert not suites & RSA_KEY_EXCHANGE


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
