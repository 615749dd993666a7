"""Players, made of NintendoClients' public classes."""

import contextlib
import inspect
import os
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import anyio
import pytest
from anynet import tls
from nintendo.nex import backend, common, kerberos, messaging, nattraversal, notification, rmc, secure, streams
from nintendo.nex.hpp import HppClient
from nintendo.nex.settings import Settings

from harness.server import Server, password

HOST = "127.0.0.1"
PATIENCE = 30


@contextlib.asynccontextmanager
async def authenticate(server: Server, settings: Settings | None = None) -> AsyncIterator[rmc.RMCClient]:
    """Connects to the auth endpoint."""
    _trust(server)
    settings = settings or server.client_settings()
    async with rmc.connect(settings, HOST, server.auth_port, context=tls.TLSContext()) as client:
        yield client


@contextlib.asynccontextmanager
async def login(
    server: Server,
    pid: int,
    *,
    servers: Iterable[Any] = (),
    settings: Settings | None = None,
    secret: str | None = None,
    auth_info: common.Structure | None = None,
) -> AsyncIterator[rmc.RMCClient]:
    """Logs in and connects to the secure endpoint. `servers` take the pushes; `secret` replaces the password."""
    _trust(server)
    async with (
        backend.connect(settings or server.client_settings(), HOST, server.auth_port) as auth,
        auth.login(str(pid), secret or password(pid), auth_info, list(servers)) as client,
    ):
        yield client


async def ticket(server: Server, pid: int, secret: str | None = None) -> kerberos.Credentials:
    """Logs in, and keeps the ticket for `present` or `assert_revoked`."""
    async with authenticate(server) as client:
        request = streams.StreamOut(client.settings)
        request.string(str(pid))
        stream = streams.StreamIn(await client.request(10, 1, request.get()), client.settings)
    stream.result().raise_if_error()
    stream.pid()
    return open_ticket(server, pid, stream.buffer(), secret)


def open_ticket(server: Server, pid: int, sealed: bytes, secret: str | None = None) -> kerberos.Credentials:
    settings = server.client_settings()
    derivation = kerberos.KeyDerivationNew() if settings["kerberos.key_derivation"] else kerberos.KeyDerivationOld()
    key = derivation.derive_key((secret or password(pid)).encode(), pid)
    return kerberos.Credentials(kerberos.ClientTicket.decrypt(sealed, key, settings), pid, 1)


def present(
    server: Server, credentials: kerberos.Credentials, servers: Iterable[Any] = ()
) -> contextlib.AbstractAsyncContextManager[rmc.RMCClient]:
    """Connects to the secure endpoint with a ticket."""
    port, stream = (server.auth_port, 2) if server.preset == "switch" else (server.secure_port, 1)
    return rmc.connect(server.client_settings(), HOST, port, stream, tls.TLSContext(), credentials, list(servers))


async def assert_revoked(server: Server, credentials: kerberos.Credentials) -> None:
    await assert_ticket_dropped(server, credentials, 'reason="revoked_ticket"')


async def assert_ticket_dropped(server: Server, credentials: kerberos.Credentials, labels: str) -> None:
    """A refused CONNECT gets no answer, so this waits until the server has counted it under these labels."""
    series = f"nexq_packets_dropped_total{{{labels}}}"
    before = server.metric(series)

    async def attempt() -> None:
        async with present(server, credentials):
            raise AssertionError("the ticket opens a connection")

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(attempt)
        await eventually(lambda: server.metric(series) > before)
        tasks.cancel_scope.cancel()


async def disconnected(client: rmc.RMCClient) -> None:
    """Waits until the server has ended a connection."""
    await eventually(lambda: client._closed)


def _trust(server: Server) -> None:
    # NintendoClients makes its own TLS contexts, which read this variable when they connect.
    if server.certificate.exists():
        os.environ["SSL_CERT_FILE"] = str(server.certificate)


class _LoopbackHpp(HppClient):
    """NintendoClients' HPP client, with this server in place of Nintendo's host and certificate authority."""

    def __init__(self, server: Server, pid: int, secret: str, authority: str | None) -> None:
        settings = server.client_settings()
        super().__init__(settings, 0, settings["nex.version"], pid, secret)
        self.settings = settings
        if settings["kerberos.key_derivation"]:
            self._key_derivation: Any = kerberos.KeyDerivationNew()
        self._url = f"{HOST}:{server.hpp_port}"
        self._context: Any = None
        if authority:
            self._context = tls.TLSContext()
            self._context.set_authority(tls.TLSCertificate.load(authority, tls.TYPE_PEM))

    def host(self) -> str:
        return self._url


def hpp(server: Server, pid: int, *, secret: str | None = None, authority: str | None = None) -> HppClient:
    """Returns an HPP client. It speaks HTTPS if given the PEM file of a certificate to trust."""
    return _LoopbackHpp(server, pid, secret or password(pid), authority)


class Identity(NamedTuple):
    pid: int
    connection_id: int
    worker: int


class Diagnostics:
    """A client for the `diagnostics` plugin, over a connection or HPP."""

    PROTOCOL = 96

    def __init__(self, client: Any) -> None:
        self._client = client

    async def call(self, method: int, **fields: Any) -> streams.StreamIn:
        """Calls a method with parameters named for their types, as in `call(2, u32=100)`."""
        request = streams.StreamOut(self._client.settings)
        for kind, value in fields.items():
            getattr(request, kind)(value)
        reply = await self._client.request(self.PROTOCOL, method, request.get())
        return streams.StreamIn(reply, self._client.settings)

    async def echo(self, data: bytes) -> bytes:
        return (await self.call(1, buffer=data)).buffer()

    async def sleep(self, milliseconds: int) -> None:
        await self.call(2, u32=milliseconds)

    async def fill(self, size: int) -> bytes:
        return (await self.call(3, u32=size)).buffer()

    async def who_am_i(self) -> Identity:
        reply = await self.call(4)
        return Identity(reply.pid(), reply.u32(), reply.u32())

    async def notify(self, target: int, kind: int, text: str) -> None:
        await self.call(5, pid=target, u32=kind, string=text)


class Inbox:
    """What has been pushed to a client, in order."""

    def __init__(self) -> None:
        self.received: list[Any] = []

    async def next(self) -> Any:
        """Waits for the oldest push and removes it."""
        await eventually(lambda: self.received)
        return self.received.pop(0)


class Messages(Inbox, messaging.MessageDeliveryServer):
    def __init__(self) -> None:
        Inbox.__init__(self)
        messaging.MessageDeliveryServer.__init__(self)

    async def deliver_message(self, client: rmc.RMCClient, message: common.Data) -> None:
        self.received.append(message)


class Notifications(Inbox, notification.NotificationServer):
    def __init__(self) -> None:
        Inbox.__init__(self)
        notification.NotificationServer.__init__(self)

    async def process_notification_event(self, client: rmc.RMCClient, event: Any) -> None:
        self.received.append(event)


class Probes(Inbox, nattraversal.NATTraversalServer):
    def __init__(self) -> None:
        Inbox.__init__(self)
        nattraversal.NATTraversalServer.__init__(self)

    async def initiate_probe(self, client: rmc.RMCClient, station: common.StationURL) -> None:
        self.received.append(station)


@dataclass
class Player:
    pid: int
    client: rmc.RMCClient
    connection_id: int
    public_url: common.StationURL
    notifications: Notifications
    probes: Probes

    async def sees(self, other: "Player") -> bool:
        """Asks the server whether another player is online and registered."""
        return (await secure.SecureConnectionClient(self.client).request_urls(other.connection_id, other.pid)).result


@contextlib.asynccontextmanager
async def player(
    server: Server, pid: int | None = None, *, servers: Iterable[Any] = (), settings: Settings | None = None
) -> AsyncIterator[Player]:
    """Logs in and registers as a game does, and collects notifications and NAT probes."""
    pid = pid or server.new_pid()
    notifications, probes = Notifications(), Probes()
    async with login(server, pid, servers=[notifications, probes, *servers], settings=settings) as client:
        address, port = client.local_address()
        local = common.StationURL(address=address, port=port, sid=client.local_sid(), natm=0, natf=0)
        registered = await secure.SecureConnectionClient(client).register([local])
        registered.result.raise_if_error()
        yield Player(pid, client, registered.connection_id, registered.public_station, notifications, probes)


def make(kind: Any, **fields: Any) -> Any:
    """Returns one of NintendoClients' structures with these fields set."""
    value = kind()
    assert fields.keys() <= vars(value).keys()
    vars(value).update(fields)
    return value


async def eventually(condition: Callable[[], Any], timeout: float = PATIENCE) -> Any:
    """Waits until a function, plain or async, returns something true, and returns that."""
    with anyio.fail_after(timeout):
        while True:
            result = condition()
            if inspect.isawaitable(result):
                result = await result
            if result:
                return result
            await anyio.sleep(0.02)


@contextlib.contextmanager
def refused(error: str) -> Iterator[None]:
    """Expects the RMC error of that name, also from within the task groups of a connection."""
    with pytest.raises((common.RMCError, ExceptionGroup)) as caught:
        yield
    cause: BaseException = caught.value
    while isinstance(cause, ExceptionGroup):
        cause = cause.exceptions[0]
    if not isinstance(cause, common.RMCError):
        raise cause
    assert cause.name() == error
