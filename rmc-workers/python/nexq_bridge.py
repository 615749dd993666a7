"""Stands in for NintendoClients' servers and their transport, and takes the calls from a NexQ worker instead."""

import asyncio
import collections
import contextlib
import contextvars
import enum
import json
import os
import signal
import socket
import struct
import traceback
import weakref
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from dataclasses import dataclass
from typing import Any

from nintendo.nex import common, kerberos, prudp, rmc, streams
from nintendo.nex.settings import Settings

# Each frame has the length of its body, its kind, and the tag of the call that it belongs to.
HEADER = struct.Struct("<IBQ")
# Connection, pid, port, virtual port, secure, structure headers, and the length of the IP address that follows.
PEER = struct.Struct("<QQHB??B")
METHOD = struct.Struct("<HH")
PUSH = struct.Struct("<QHI")
CODE = struct.Struct("<I")
ID = struct.Struct("<Q")

HEARTBEAT_SECONDS = 0.25
# A dry run ends this long after the script's last call of serve.
SETTLE_SECONDS = 0.5
# The methods that a hand-written class gets, if it does not say which it has.
ANY_METHOD = range(1, 128)
# No close is reported on the auth endpoint, so this many of its latest clients are kept.
AUTH_CLIENTS = 10_000
ERRORS = (TypeError, IndexError, MemoryError, KeyError, Exception)


class Kind(enum.IntEnum):
    START = 0  # JSON
    READY = 1
    CALL = 2  # PEER, address, METHOD, parameters
    RESULT = 3  # CODE, then the reply if that is 0, and otherwise a traceback or nothing
    CANCEL = 4
    CLOSE = 5  # PEER, address. It gets a RESULT too.
    PUSH = 6  # PUSH, parameters
    KICK = 7  # ID of the connection
    SEAL = 8  # ID of the player, session key
    SEALED = 9  # CODE, ticket
    HEARTBEAT = 10


@dataclass
class Endpoint:
    """The servers on the auth or the secure endpoint, by protocol id."""

    servers: dict[int, Any]
    virtual_port: int
    # Without structure headers and with them. A copy for each client would cost more than its calls do.
    settings: tuple[Settings, ...]


endpoints: dict[bool, Endpoint] = {}
current_tag = contextvars.ContextVar("current_tag", default=0)


def replace_servers(on_serve: Callable[[], None]) -> None:
    def add(settings: Settings, servers: Iterable[Any], virtual_port: int, key: bytes | None) -> None:
        copies = settings.copy(), settings.copy()
        for headers, copy in enumerate(copies):
            copy["nex.struct_header"] = headers
        endpoint = endpoints.setdefault(key is not None, Endpoint({}, virtual_port, copies))
        for server in servers:
            if endpoint.servers.setdefault(server.PROTOCOL_ID, server) is not server:
                raise ValueError(f"Two servers on one endpoint have the protocol id {server.PROTOCOL_ID}")
        on_serve()

    @contextlib.asynccontextmanager
    async def serve(
        settings: Settings,
        servers: Iterable[Any],
        host: str = "",
        port: int = 0,
        vport: int = 1,
        context: object = None,
        key: bytes | None = None,
    ) -> AsyncIterator[None]:
        add(settings, servers, vport, key)
        yield

    @contextlib.asynccontextmanager
    async def serve_on_transport(
        settings: Settings, servers: Iterable[Any], transport: object, port: int, key: bytes | None = None
    ) -> AsyncIterator[None]:
        add(settings, servers, port, key)
        yield

    vars(rmc).update(serve=serve, serve_on_transport=serve_on_transport, serve_prudp=serve_on_transport)
    vars(prudp).update(serve_transport=lambda *_, **__: contextlib.nullcontext())


def methods_of(server: Any) -> dict[int, str]:
    """The methods that the script has written, by id. Stock plugins serve the rest of a generated class."""

    def is_own(function: object) -> bool:
        return function is not None and not getattr(function, "__module__", "").startswith("nintendo.")

    constants = {name: getattr(server, name) for name in dir(server) if name.startswith("METHOD_")}
    names = {value: name[7:].lower() for name, value in constants.items() if isinstance(value, int)}
    table = getattr(server, "methods", None)
    table = dict.fromkeys(names) | table if isinstance(table, dict) else dict.fromkeys(names or ANY_METHOD)
    return {
        method: names.get(method, f"method_{method}").title().replace("_", "")
        for method, handler in table.items()
        if is_own(server.handle) or is_own(handler) or is_own(getattr(server, names.get(method, ""), None))
    }


def served_methods() -> list[dict[str, Any]]:
    found: dict[tuple[int, int], dict[str, Any]] = {}
    for secure, endpoint in sorted(endpoints.items()):
        for protocol, server in endpoint.servers.items():
            for method, name in methods_of(server).items():
                row: dict[str, Any] = {"protocol_name": type(server).__name__, "method_name": name, "endpoints": []}
                row |= {"protocol": protocol, "method": method, "one_way": getattr(server, "NORESPONSE", False)}
                found.setdefault((protocol, method), row)["endpoints"].append("SECURE" if secure else "AUTH")
    return [found[ids] for ids in sorted(found)]


class Client:
    """What a handler gets in place of an `rmc.RMCClient`."""

    def __init__(self, bridge: "Bridge", peer: tuple[Any, ...], address: bytes) -> None:
        self._connection, self._pid, port, self._virtual_port, self._secure, headers, _ = peer
        self._address = socket.inet_ntop(socket.AF_INET if len(address) == 4 else socket.AF_INET6, address), port
        self._bridge, self._endpoint, self._closed = bridge, endpoints[self._secure], False
        self.settings = self._endpoint.settings[headers]

    def pid(self) -> int | None:
        return self._pid if self._secure else None

    def remote_address(self) -> tuple[str, int]:
        return self._address

    def remote_sid(self) -> int:
        return int(self._virtual_port)

    def local_address(self) -> tuple[str, int]:
        start = self._bridge.start
        return start["host"], start["secure_port" if self._secure else "auth_port"]

    def local_sid(self) -> int:
        return self._endpoint.virtual_port

    async def request(self, protocol: int, method: int, body: bytes, noresponse: bool = False) -> bytes:
        if self._closed:
            raise RuntimeError("RMC connection is closed")
        if not noresponse:
            raise RuntimeError("NexQ passes on no answer from a client, so a request needs noresponse=True")
        self._bridge.send(Kind.PUSH, current_tag.get(), PUSH.pack(self._connection, protocol, method) + body)
        return b""

    async def close(self) -> None:
        self._bridge.send(Kind.KICK, 0, ID.pack(self._connection))
        await self._log_out()

    disconnect = close

    async def _log_out(self) -> bytes:
        if not self._closed:
            self._closed = True
            for server in self._endpoint.servers.values():
                await server.logout(self)
        return b""


class Bridge:
    def __init__(self, source: int, sink: int) -> None:
        self._source, self._sink = source, sink
        self._incoming, self._outgoing = bytearray(), bytearray()
        self._tasks: dict[int, asyncio.Task[bytes]] = {}
        self._clients: weakref.WeakValueDictionary[int, Client] = weakref.WeakValueDictionary()
        # Only a script with state is sure to hear of each close, so only its clients are kept for it.
        self._kept: dict[int, Client] = {}
        self._kept_on_auth: collections.deque[Client] = collections.deque(maxlen=AUTH_CLIENTS)
        self._answer: bytes | None = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self.start: dict[str, Any] = json.loads(self._await_answer())

    def on_serve(self) -> None:
        if self._loop is None and len(self._routes(served_methods())) >= len(self._routes(self.start["methods"])):
            self._loop = asyncio.get_running_loop()
            self._loop.add_reader(self._source, self._read)
            self.send(Kind.READY, 0, b"")
            self._beat()

    def send(self, kind: Kind, tag: int, body: bytes) -> None:
        """Frames leave together at the end of the loop's turn."""
        if not self._outgoing and self._loop:
            self._loop.call_soon(self._flush)
        self._outgoing += HEADER.pack(len(body), kind, tag) + body

    def seal(self, ticket: kerberos.ServerTicket, settings: Settings) -> bytes:
        """Only the worker has the key that the front opens tickets with. It refuses a player who is banned."""
        if len(ticket.session_key) != settings["kerberos.key_size"]:
            raise ValueError("Incorrect session_key length")
        self.send(Kind.SEAL, 0, ID.pack(ticket.source) + ticket.session_key)
        self._flush()
        answer = self._await_answer()
        if code := CODE.unpack_from(answer)[0]:
            raise common.RMCError(code)
        return answer[CODE.size :]

    @staticmethod
    def _routes(methods: list[dict[str, Any]]) -> list[str]:
        return [endpoint for method in methods for endpoint in method["endpoints"]]

    def _beat(self) -> None:
        self.send(Kind.HEARTBEAT, 0, b"")
        asyncio.get_running_loop().call_later(HEARTBEAT_SECONDS, self._beat)

    def _flush(self) -> None:
        while self._outgoing:
            try:
                del self._outgoing[: os.write(self._sink, self._outgoing)]
            except BrokenPipeError:
                os._exit(1)

    def _await_answer(self) -> bytes:
        os.set_blocking(self._source, True)
        while self._answer is None:
            self._read()
        os.set_blocking(self._source, False)
        answer, self._answer = self._answer, None
        return answer

    def _read(self) -> None:
        try:
            data = os.read(self._source, 1 << 18)
        except BlockingIOError:
            # A wait for a ticket has read it meanwhile.
            return
        if not data:
            if self._loop is None or not self._loop.remove_reader(self._source):
                os._exit(0)
            signal.raise_signal(signal.SIGINT)
        self._incoming += data
        while len(self._incoming) >= HEADER.size:
            length, kind, tag = HEADER.unpack_from(self._incoming)
            if len(self._incoming) < HEADER.size + length:
                return
            body = bytes(self._incoming[HEADER.size : HEADER.size + length])
            del self._incoming[: HEADER.size + length]
            self._take(kind, tag, body)

    def _take(self, kind: int, tag: int, body: bytes) -> None:
        if kind in (Kind.START, Kind.SEALED):
            self._answer = body
        elif kind == Kind.CANCEL:
            if task := self._tasks.get(tag):
                task.cancel()
        else:
            peer = PEER.unpack_from(body)
            connection, secure, end = peer[0], peer[4], PEER.size + peer[6]
            if secure not in endpoints:
                self.send(Kind.RESULT, tag, CODE.pack(0))
                return
            client = self._clients.get(connection)
            if client is None:
                self._clients[connection] = client = Client(self, peer, body[PEER.size : end])
                if not secure and not self.start["stateless"]:
                    self._kept_on_auth.append(client)
            if kind == Kind.CLOSE:
                self._kept.pop(connection, None)
            elif secure and not self.start["stateless"]:
                self._kept[connection] = client
            self._begin(tag, client._log_out() if kind == Kind.CLOSE else self._call(client, body[end:]))

    def _begin(self, tag: int, work: Coroutine[None, None, bytes]) -> None:
        context = contextvars.copy_context()
        context.run(current_tag.set, tag)
        self._tasks[tag] = task = asyncio.get_running_loop().create_task(work, context=context)
        task.add_done_callback(lambda _: self._end(tag))

    @staticmethod
    async def _call(client: Client, request: bytes) -> bytes:
        if client._closed:
            raise common.RMCError("Core::OperationAborted")
        protocol, method = METHOD.unpack_from(request)
        reply = streams.StreamOut(client.settings)
        parameters = streams.StreamIn(request[METHOD.size :], client.settings)
        await client._endpoint.servers[protocol].handle(client, method, parameters, reply)
        return bytes(reply.get())

    def _end(self, tag: int) -> None:
        """An exception becomes the error that the library would answer with."""
        task = self._tasks.pop(tag)
        error = common.RMCError("Core::Timeout") if task.cancelled() else task.exception()
        if error is None:
            result = CODE.pack(0) + task.result()
        elif isinstance(error, common.RMCError):
            result = CODE.pack(error.result().code())
        else:
            name = next((kind for kind in ERRORS if isinstance(error, kind)), Exception).__name__
            text = "".join(traceback.format_exception(error)).rstrip().encode(errors="replace")
            result = CODE.pack(common.Result.error(f"PythonCore::{name}").code()) + text
        self.send(Kind.RESULT, tag, result)


def inspect(report: Callable[[], None]) -> None:
    """Calls `report` once the script has stopped adding servers."""
    timers: list[asyncio.TimerHandle] = []

    def on_serve() -> None:
        for timer in timers:
            timer.cancel()
        timers.append(asyncio.get_running_loop().call_later(SETTLE_SECONDS, report))

    replace_servers(on_serve)


def run(source: int, sink: int) -> dict[str, str]:
    """Has the script's servers take the worker's calls. Returns the sources that the dry run found."""
    bridge = Bridge(source, sink)
    replace_servers(bridge.on_serve)
    vars(kerberos)["ServerTicket"].encrypt = lambda ticket, key, settings: bridge.seal(ticket, settings)
    return dict(bridge.start["sources"])
