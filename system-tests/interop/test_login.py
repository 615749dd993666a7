"""Who gets in, and who does not."""

import base64
import contextlib
import copy
import json
import struct
import time
import zlib

import anyio
import pytest
from anyio.abc import SocketAttribute
from anynet import http, tls
from Crypto.Cipher import AES
from Crypto.Util.Padding import pad
from nintendo.nex import authentication, backend, common, kerberos, prudp, rmc, secure

from harness import (
    Diagnostics,
    Server,
    assert_revoked,
    authenticate,
    disconnected,
    hpp,
    login,
    make,
    open_ticket,
    password,
    present,
    refused,
    ticket,
)

PRETENDO_KEY = bytes(range(32))


def user_key(server, pid):
    derivation = kerberos.KeyDerivationNew() if server.preset == "switch" else kerberos.KeyDerivationOld()
    return derivation.derive_key(password(pid).encode(), pid)


def ticket_granting(server, client):
    kind = authentication.AuthenticationClientNX if server.preset == "switch" else authentication.AuthenticationClient
    return kind(client)


async def plain_login(server, client, name):
    protocol = ticket_granting(server, client)
    return await (protocol.validate_and_request_ticket if server.preset == "switch" else protocol.login)(name)


def pretendo(pid, seconds_left=3600, system=1):
    claims = struct.pack("<BBIQQb", system, 3, pid, int((time.time() + seconds_left) * 1000), 0x0005000010176900, 0)
    sealed = AES.new(PRETENDO_KEY, AES.MODE_CBC, bytes(16)).encrypt(pad(claims, 16))
    info = authentication.AuthenticationInfo()
    info.token = base64.b64encode(struct.pack(">I", zlib.crc32(claims)) + sealed).decode()
    return info


async def test_login_replies_with_a_ticket_the_secure_server_and_the_time(stock):
    pid = stock.new_pid()
    async with authenticate(stock) as client:
        reply = await plain_login(stock, client, str(pid))
    url = reply.connection_data.main_station
    ticket = kerberos.ClientTicket.decrypt(reply.ticket, user_key(stock, pid), stock.client_settings())

    assert (reply.result.code(), reply.pid, ticket.target) == (0x10001, pid, url["PID"])
    assert (url.scheme(), url["stream"], url["CID"], url["type"]) == ("prudps", 10, 1, 2)
    assert abs(reply.connection_data.server_time.timestamp() - time.time()) < 60


async def test_without_a_validator_any_token_leads_to_a_ticket_under_the_password(stock):
    pid = stock.new_pid()
    async with login(stock, pid, auth_info=pretendo(1)) as client:
        assert (await Diagnostics(client).who_am_i()).pid == pid
    with pytest.RaisesGroup(pytest.RaisesExc(ValueError, match="incorrect password"), flatten_subgroups=True):
        async with login(stock, pid, auth_info=pretendo(pid), secret="wrong"):
            pass


@pytest.mark.parametrize("name", ["nobody", "guest", "Quazal Rendez-Vous", "2", ""])
async def test_unknown_and_special_accounts_cannot_log_in(stock, name):
    async with authenticate(stock) as client:
        reply = await plain_login(stock, client, name)
    assert (reply.result.name(), reply.pid, reply.ticket) == ("RendezVous::InvalidUsername", 0, b"")


async def test_names_and_pids_can_be_looked_up(stock):
    async with authenticate(stock) as client:
        protocol = ticket_granting(stock, client)
        assert [await protocol.get_pid(name) for name in ("1000", "quazal authentication", "nobody")] == [1000, 1, 0]
        assert [await protocol.get_name(pid) for pid in (1000, 7)] == ["1000", ""]


async def test_looking_names_up_counts_against_a_rate(stock):
    for look_up in (lambda protocol: protocol.get_name(1000), lambda protocol: protocol.get_pid("1000")):
        with refused("RendezVous::LimitExceeded"):
            async with authenticate(stock) as client:
                for _ in range(500):
                    await look_up(ticket_granting(stock, client))


async def test_a_switch_player_stays_with_the_proxy_that_the_login_came_through(shared):
    server = shared("switch")
    pid, sockets = server.new_pid(), []

    async def pump(source, sink):
        with contextlib.suppress(anyio.BrokenResourceError, anyio.ClosedResourceError):
            async for data in source:
                await sink.send(data)

    async def relay(outer):
        sockets.append(outer)
        async with (
            outer,
            await anyio.connect_tcp("127.0.0.1", server.auth_port) as inner,
            anyio.create_task_group() as pumps,
        ):
            pumps.start_soon(pump, outer, inner)
            pumps.start_soon(pump, inner, outer)

    proxy = copy.copy(server)
    async with await anyio.create_tcp_listener(local_host="127.0.0.1") as listener, anyio.create_task_group() as tasks:
        proxy.auth_port = listener.extra(SocketAttribute.local_port)
        tasks.start_soon(listener.serve, relay)
        async with login(proxy, pid) as client:
            assert (await Diagnostics(client).who_am_i()).pid == pid
        tasks.cancel_scope.cancel()
    assert len(sockets) == 2


async def test_a_kick_revokes_earlier_tickets_and_the_player_can_log_in_again_at_once(stock):
    pid = stock.new_pid()
    used, spare, bystander = await ticket(stock, pid), await ticket(stock, pid), await ticket(stock, stock.new_pid())
    async with authenticate(stock) as auth, present(stock, used) as client:
        target = (await plain_login(stock, auth, str(pid))).connection_data.main_station["PID"]
        await anyio.to_thread.run_sync(stock.command, "kick", str(pid))
        fresh = await ticket(stock, pid)
        await disconnected(client)
        requested = open_ticket(stock, pid, (await ticket_granting(stock, auth).request_ticket(pid, target)).ticket)

    for old in (used, spare, requested):
        await assert_revoked(stock, old)
    for good in (fresh, bystander):
        async with present(stock, good) as client:
            assert await Diagnostics(client).echo(b"in") == b"in"


async def test_a_key_is_derived_once_through_a_reload_and_a_restart(start):
    server = start()
    derived = 'nexq_key_derivations_total{outcome="granted"}'
    async with login(server, 1000):
        assert server.metric(derived) == 1
    await server.nexq("reload")
    async with login(server, 1000):
        assert server.metric(derived) == 1
    server.stop()
    server.start()
    async with login(server, 1000):
        assert server.metric(derived) == 0

    key = kerberos.KeyDerivationOld(65000, 1024).derive_key(password(1000).encode(), 1000)
    assert key not in (server.state / "keys/derived").read_bytes()


async def test_a_removed_account_and_an_old_password_stay_out_after_a_reload_and_a_restart(start):
    server = start(hpp=True)
    removed, changed, kept = 1000, 1001, 1002
    old = {pid: await ticket(server, pid) for pid in (removed, changed, kept)}
    accounts = [{"pid": changed, "password": "new"}, {"pid": kept, "password": password(kept)}]
    (server.directory / "accounts.yaml").write_text(json.dumps(accounts))

    async with present(server, old[removed]) as gone, present(server, old[kept]) as stays:
        await anyio.to_thread.run_sync(server.command, "reload")
        await disconnected(gone)
        assert await Diagnostics(stays).echo(b"in") == b"in"
    for pid in (removed, changed):
        await assert_revoked(server, old[pid])
        with refused("PythonCore::ValidationError"):
            await Diagnostics(hpp(server, pid)).echo(b"")
    for good in (old[kept], await ticket(server, changed, "new")):
        async with present(server, good) as client:
            assert await Diagnostics(client).echo(b"in") == b"in"

    server.stop()
    server.start()
    await assert_revoked(server, old[removed])


async def test_request_ticket_serves_only_the_player_of_the_connection_and_only_the_secure_server(stock):
    pid = stock.new_pid()
    async with authenticate(stock) as client, authenticate(stock) as stranger:
        server = (await plain_login(stock, client, str(pid))).connection_data.main_station["PID"]
        own = await ticket_granting(stock, client).request_ticket(pid, server)
        assert kerberos.ClientTicket.decrypt(own.ticket, user_key(stock, pid), client.settings).target == server

        for asker, source, target in ((stranger, pid, server), (client, 1000, server), (client, pid, 1000)):
            reply = await ticket_granting(stock, asker).request_ticket(source, target)
            assert (reply.result.name(), reply.ticket) == ("Core::AccessDenied", b"")


async def test_each_protocol_is_served_on_its_own_endpoint_only(stock):
    async with authenticate(stock) as client:
        with refused("Core::NotImplemented"):
            await secure.SecureConnectionClient(client).test_connectivity()
    async with login(stock, stock.new_pid()) as client:
        with refused("Core::NotImplemented"):
            await ticket_granting(stock, client).get_pid("1000")


async def test_a_wrong_access_key_or_ticket_gets_nobody_in(stock):
    pid = stock.new_pid()
    patience = {"prudp.resend_timeout": 1, "prudp.resend_limit": 1}
    async with authenticate(stock) as client:
        reply = await plain_login(stock, client, str(pid))
    url = reply.connection_data.main_station
    port = stock.auth_port if stock.preset == "switch" else url["port"]

    def credentials(claimed=pid, **changes):
        ticket = kerberos.ClientTicket.decrypt(reply.ticket, user_key(stock, pid), stock.client_settings())
        vars(ticket).update(changes)
        return kerberos.Credentials(ticket, claimed, url["CID"])

    async def fails(given, **overrides):
        settings = stock.client_settings(patience | overrides)
        with pytest.RaisesGroup(pytest.RaisesExc(RuntimeError, match="connection failed"), flatten_subgroups=True):
            async with prudp.connect(settings, "127.0.0.1", port, url["sid"], 10, tls.TLSContext(), given):
                pass

    internal = credentials().ticket.internal
    async with anyio.create_task_group() as attempts:
        attempts.start_soon(lambda: fails(credentials(), **{"prudp.access_key": "00000000"}))
        attempts.start_soon(fails, credentials(internal=internal[:-1] + bytes([internal[-1] ^ 1])))
        attempts.start_soon(fails, credentials(session_key=bytes(32)))
        attempts.start_soon(fails, credentials(claimed=1000))
        attempts.start_soon(fails, None)

    # The same steps do get in with nothing altered.
    settings = stock.client_settings()
    async with rmc.connect(settings, "127.0.0.1", port, url["sid"], tls.TLSContext(), credentials()) as client:
        assert (await Diagnostics(client).who_am_i()).pid == pid


async def test_on_switch_a_validated_token_replaces_the_password(start):
    server = start("switch", config={"settings.auth.pretendo-key": PRETENDO_KEY.hex()})
    no_account = 4_000_000_000

    # NintendoClients uses method 2 below NEX 4.4, and method 6 from there on.
    for version in (40300, 40600):
        settings = server.client_settings({"nex.version": version})
        async with login(server, no_account, settings=settings, auth_info=pretendo(no_account)) as client:
            assert (await Diagnostics(client).who_am_i()).pid == no_account
        for error, info in {
            "Authentication::ValidationFailed": None,
            "Authentication::PrincipalIdUnmatched": pretendo(1001),
            "Authentication::TokenExpired": pretendo(1000, seconds_left=-60),
        }.items():
            with refused(error):
                async with login(server, 1000, settings=settings, auth_info=info):
                    pass


@pytest.fixture(scope="module")
def friends(tmp_path_factory, watched):
    auth = {"guest": True, "plain-login": True, "pretendo-key": PRETENDO_KEY.hex()}
    config = {"settings.auth": auth}
    common.DataHolder.register(secure.NintendoLoginData, "NintendoLoginData")
    with watched(Server(tmp_path_factory.mktemp("friends"), "friends", hpp=True, config=config)) as server:
        yield server


async def register_ex(client, info):
    data = make(secure.NintendoLoginData, token=info.token)
    return (await secure.SecureConnectionClient(client).register_ex([], data)).result.name()


async def test_after_a_plain_login_nothing_is_served_before_a_token(friends):
    pid = friends.new_pid()
    async with login(friends, pid) as client:
        with refused("Authentication::ValidationFailed"):
            await secure.SecureConnectionClient(client).register([])
        with refused("Authentication::ValidationFailed"):
            await Diagnostics(client).echo(b"")

        assert await register_ex(client, pretendo(pid)) == "success"
        assert (await Diagnostics(client).who_am_i()).pid == pid


async def test_a_token_of_no_console_ends_the_connection_and_revokes_its_ticket(friends):
    pid = friends.new_pid()
    credentials = await ticket(friends, pid)
    async with present(friends, credentials) as client:
        assert await register_ex(client, pretendo(pid, system=3)) == "Authentication::ValidationFailed"
        await disconnected(client)
    await assert_revoked(friends, credentials)


async def test_hpp_asks_the_validator(friends, monkeypatch):
    pid, send = friends.new_pid(), http.request

    async def echo_with(token):
        async def with_token(host, request, context):
            request.headers["token"] = token
            return await send(host, request, context)

        # NintendoClients always sends the same made-up token.
        monkeypatch.setattr(http, "request", with_token)
        return await Diagnostics(hpp(friends, pid)).echo(b"in")

    assert await echo_with(pretendo(pid).token) == b"in"
    for error, token in {"TokenParseError": "junk", "PrincipalIdUnmatched": pretendo(1000).token}.items():
        with refused(f"Authentication::{error}"):
            await echo_with(token)


async def test_a_friends_server_lets_guests_in_and_checks_tokens_at_registration(friends):
    server = friends
    async with (
        backend.connect(server.client_settings(), "127.0.0.1", server.auth_port) as auth,
        auth.login_guest() as guest,
    ):
        assert (await Diagnostics(guest).who_am_i()).pid == 100

    data = secure.NintendoLoginData()
    data.token = pretendo(1000).token
    for pid, result in ((1000, "success"), (1001, "Authentication::PrincipalIdUnmatched")):
        async with login(server, pid) as client:
            assert (await secure.SecureConnectionClient(client).register_ex([], data)).result.name() == result

    async with authenticate(server) as client:
        reply = await authentication.AuthenticationClient(client).login_with_context(data)
    assert kerberos.ClientTicket.decrypt(reply.ticket, user_key(server, 1000), client.settings).target == 2
