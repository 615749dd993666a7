"""Captures of what NintendoClients sends and receives, written by dpkt."""

import random
import socket
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import dpkt
import pytest
from anynet import udp

Address = tuple[str, int]
Record = tuple[float, bytes]


class Tap:
    """Records every UDP client's datagrams as Ethernet frames. With a `loss`, that share of them then goes missing."""

    def __init__(self, monkeypatch: pytest.MonkeyPatch, loss: float = 0) -> None:
        self.records: list[Record] = []
        self.lost = 0
        self._loss = loss
        self._random = random.Random(1)
        send, receive = udp.UDPClient.send, udp.UDPClient.recv

        async def tapped_send(client: Any, data: bytes) -> None:
            if self._passes(client.local_address(), client.remote_address(), data):
                await send(client, data)

        async def tapped_receive(client: Any) -> bytes:
            while True:
                data: bytes = await receive(client)
                if self._passes(client.remote_address(), client.local_address(), data):
                    return data

        monkeypatch.setattr(udp.UDPClient, "send", tapped_send)
        monkeypatch.setattr(udp.UDPClient, "recv", tapped_receive)

    def _passes(self, source: Address, destination: Address, data: bytes) -> bool:
        """Half of the losses happen before the tap, so that the capture has packets out of order, and half after it."""
        draw = self._random.random()
        if draw >= self._loss / 2:
            self.records.append((time.time(), frame(source, destination, data)))
        self.lost += draw < self._loss
        return draw >= self._loss


def frame(source: Address, destination: Address, data: bytes) -> bytes:
    datagram = dpkt.udp.UDP(sport=source[1], dport=destination[1], ulen=8 + len(data), data=data)
    addresses = {"src": socket.inet_aton(source[0]), "dst": socket.inet_aton(destination[0])}
    return bytes(dpkt.ethernet.Ethernet(data=dpkt.ip.IP(p=dpkt.ip.IP_PROTO_UDP, data=datagram, **addresses)))


def save(path: Path, records: Iterable[Record]) -> Path:
    """Writes pcap or pcapng, as the file's name says."""
    with path.open("wb") as file:
        writer = (dpkt.pcapng if path.suffix == ".pcapng" else dpkt.pcap).Writer(file, snaplen=65535)
        for moment, data in records:
            writer.writepkt(data, moment)
    return path
