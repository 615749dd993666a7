"""A peer for the benchmark: the diagnostics protocol's Echo and Fill on NintendoClients, on loopback."""

import sys

import anyio
from nintendo.nex import rmc, settings, streams

FILL = 3


class Diagnostics:
    PROTOCOL_ID = 96

    async def handle(
        self, client: rmc.RMCClient, method: int, request: streams.StreamIn, reply: streams.StreamOut
    ) -> None:
        if method == FILL:
            size = request.u32()
            reply.buffer((bytes(range(256)) * (size // 256 + 1))[:size])
        else:
            reply.buffer(request.buffer())

    async def logout(self, client: rmc.RMCClient) -> None:
        pass


async def serve(port: int) -> None:
    game = settings.default()
    game.configure("12345678", 30500)
    async with rmc.serve(game, [Diagnostics()], "127.0.0.1", port):
        print("ready", flush=True)
        await anyio.sleep_forever()


if __name__ == "__main__":
    anyio.run(serve, int(sys.argv[1]) if sys.argv[1:] else 60000)
