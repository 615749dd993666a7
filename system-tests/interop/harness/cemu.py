"""A scripted friends client with the habits of Cemu's. It asserts what Cemu takes for granted of a server."""

import ipaddress
import os
import select
import socket
import struct
import time
from collections.abc import Callable
from typing import Any

from Crypto.Cipher import ARC4
from nintendo.nex import authentication, common, kerberos, nintendonotification, prudp, streams

from harness.client import HOST, PATIENCE, open_ticket
from harness.server import Server
from harness.wire import buffer, listed, string, u32

SESSION_ID, OWN_SIGNATURE = 0x5A, b"cemu"
RELIABLE = prudp.FLAG_RELIABLE | prudp.FLAG_NEED_ACK


class Connection:
    """It sends each CONNECT and each request twice, as if the first were slow, and never a DISCONNECT."""

    def __init__(self, server: Server, port: int, others: list["Connection"], credentials: Any = None) -> None:
        self.settings = server.client_settings()
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.connect((HOST, port))
        self.pushes: list[Any] = []
        self.pings = self.fragmented = 0
        self._others, self._codec = others, prudp.PRUDPMessageV0(self.settings)
        key = credentials.ticket.session_key if credentials else b"CD&ML"
        self._out, self._in = ARC4.new(key), ARC4.new(key)
        self._acks: dict[int, Any] = {}
        self._replies: dict[int, bytes] = {}
        self._signature, self._message = bytes(4), b""
        self._sequence, self._expected, self._fragment = 1, 1, 1
        others.append(self)

        self._send(prudp.TYPE_SYN, prudp.FLAG_NEED_ACK, 0)
        self.pump(lambda: prudp.TYPE_SYN in self._acks)
        assert self._acks[prudp.TYPE_SYN].session_id == 0
        self._signature = self._acks[prudp.TYPE_SYN].connection_signature
        for _ in range(2):
            payload = b""
            if credentials:
                proof = kerberos.KerberosEncryption(key).encrypt(u32(credentials.pid) + u32(1) + os.urandom(4))
                payload = buffer(credentials.ticket.internal) + buffer(proof)
            self._send(prudp.TYPE_CONNECT, RELIABLE, 1, payload)
        self.pump(lambda: prudp.TYPE_CONNECT in self._acks)

    def call(self, protocol: int, method: int, *parameters: Any) -> Any:
        """Takes bytes and structures. An RMC error fails the test, since Cemu hangs or gives up on one."""
        out = streams.StreamOut(self.settings)
        for each in parameters:
            out.write(each) if isinstance(each, bytes) else out.add(each)
        call_id = self._sequence
        self._send_data(struct.pack("<BII", 0x80 | protocol, call_id, method) + out.get(), times=2)
        self.pump(lambda: call_id in self._replies)
        return streams.StreamIn(self._replies.pop(call_id), self.settings)

    def ping(self) -> None:
        self._acks.pop(prudp.TYPE_PING, None)
        self._send(prudp.TYPE_PING, prudp.FLAG_NEED_ACK, 1)
        self.pump(lambda: prudp.TYPE_PING in self._acks)

    def pump(self, done: Callable[[], Any]) -> None:
        """Serves all connections until a condition holds."""
        deadline = time.monotonic() + PATIENCE
        while not done():
            assert time.monotonic() < deadline
            by_socket = {each.socket: each for each in self._others}
            for ready in select.select(list(by_socket), [], [], 0.05)[0]:
                datagram = ready.recv(65536)
                assert len(datagram) <= 4096
                for packet in self._codec.decode(datagram):
                    by_socket[ready]._receive(packet)

    def quit(self) -> None:
        self._others.remove(self)
        self.socket.close()

    def _receive(self, packet: Any) -> None:
        assert packet.type != prudp.TYPE_DISCONNECT
        assert not packet.flags & prudp.FLAG_MULTI_ACK
        if packet.type > prudp.TYPE_CONNECT:
            assert packet.session_id == self._acks[prudp.TYPE_CONNECT].session_id
        if packet.flags & prudp.FLAG_ACK:
            self._acks[packet.type] = packet
            return
        self._send(packet.type, prudp.FLAG_ACK, packet.packet_id)
        if packet.type == prudp.TYPE_PING:
            assert not packet.flags & prudp.FLAG_RELIABLE
            self.pings += 1
        elif packet.packet_id == self._expected:
            assert packet.payload
            assert packet.fragment_id in (0, self._fragment)
            self._expected += 1
            self._message += self._in.decrypt(packet.payload)
            self.fragmented += packet.fragment_id == 1
            self._fragment = packet.fragment_id + 1
            if not packet.fragment_id:
                message, self._message = self._message, b""
                self._handle(message[4], message[5:])

    def _handle(self, protocol: int, body: bytes) -> None:
        if protocol & 0x80:
            stream = streams.StreamIn(body[8:], self.settings)
            self.pushes.append(stream.extract(nintendonotification.NintendoNotificationEvent))
            # The answer to a push lacks the response bit in its method id.
            self._send_data(bytes([protocol & 0x7F, 1]) + body[:8])
        else:
            assert body[0], f"RMC error {body[1:5][::-1].hex()}"
            self._replies[struct.unpack("<I", body[1:5])[0]] = body[9:]

    def _send_data(self, message: bytes, times: int = 1) -> None:
        self._sequence += 1
        payload = self._out.encrypt(buffer(message))
        assert len(payload) < 480
        for _ in range(times):
            self._send(prudp.TYPE_DATA, RELIABLE, self._sequence, payload)

    def _send(self, kind: int, flags: int, sequence: int, payload: bytes = b"") -> None:
        packet = prudp.PRUDPPacket(kind, flags)
        vars(packet).update(source_type=10, source_port=15, dest_type=10, dest_port=1, fragment_id=0)
        packet.packet_id, packet.payload = sequence, payload
        packet.session_id = 0 if kind == prudp.TYPE_SYN else SESSION_ID
        packet.connection_signature = bytes(4) if kind == prudp.TYPE_SYN else OWN_SIGNATURE
        is_ping_ack = kind == prudp.TYPE_PING and flags & prudp.FLAG_ACK
        packet.signature = bytes(4) if is_ping_ack else self._codec.calc_packet_signature(packet, b"", self._signature)
        self.socket.send(self._codec.encode(packet))


def log_in(server: Server, pid: int, others: list[Connection]) -> Connection:
    """Returns the secure connection, registered. An `RMCError` is a refusal inside a successful reply."""
    auth = Connection(server, server.auth_port, others)
    try:
        reply = auth.call(10, 1, string(str(pid)))
        reply.result().raise_if_error()
        reply.pid(), reply.buffer()
        data = reply.extract(authentication.RVConnectionData)
        url: common.StationURL = data.main_station
        assert ipaddress.IPv4Address(url["address"]).is_loopback
        assert not data.special_protocols
        reply = auth.call(10, 3, u32(pid), u32(url["PID"]))
        reply.result().raise_if_error()
    finally:
        auth.quit()
    secure = Connection(server, url["port"], others, open_ticket(server, pid, reply.buffer()))
    token = string("NintendoLoginData") + buffer(buffer(string("token")))
    own = string("prudp:/port=50000;natf=0;natm=0;pmp=0;sid=15;type=2;upnp=0")
    secure.call(11, 4, listed(own), token).result().raise_if_error()
    return secure
