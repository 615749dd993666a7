"""Requests and replies spelt out field by field, for the protocols that NintendoClients has no client for."""

import struct
from typing import Any


def u8(value: int) -> bytes:
    return struct.pack("<B", value)


def u16(value: int) -> bytes:
    return struct.pack("<H", value)


def u32(value: int) -> bytes:
    return struct.pack("<I", value)


def u64(value: int) -> bytes:
    return struct.pack("<Q", value)


def buffer(data: bytes) -> bytes:
    return u32(len(data)) + data


def qbuffer(data: bytes) -> bytes:
    return u16(len(data)) + data


def string(text: str) -> bytes:
    return qbuffer(text.encode() + b"\0")


def listed(*items: bytes) -> bytes:
    return u32(len(items)) + b"".join(items)


class Wire:
    """One protocol on a connection, with the fields that depend on the game."""

    def __init__(self, client: Any, protocol: int) -> None:
        self._client, self._protocol = client, protocol

    async def __call__(self, method: int, *fields: bytes) -> bytes:
        reply: bytes = await self._client.request(self._protocol, method, b"".join(fields))
        return reply

    def pid(self, value: int) -> bytes:
        return value.to_bytes(self._client.settings["nex.pid_size"], "little")

    def structure(self, *fields: bytes) -> bytes:
        """One level of a structure."""
        body = b"".join(fields)
        return b"\0" + buffer(body) if self._client.settings["nex.struct_header"] else body
