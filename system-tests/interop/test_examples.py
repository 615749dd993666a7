"""The example games, each run from its own config file and jar."""

import struct

from nintendo.nex import datastore_smm, streams

from harness import ROOT, free_port, login, refused
from harness.files import Objects


async def test_super_mario_maker_uploads_stars_ranks_and_downloads_courses(start):
    config = {"game.access-key": "9f2b4678", "listen.object-port": free_port()}
    server = start(nex_version="3.8.3", config=config, config_file=ROOT / "examples/super-mario-maker/nexq.yaml")

    # NintendoClients' client for the game lacks the custom rankings, so their structures are spelt out here.
    async def call(client, method, layout, *values, count=b""):
        body = struct.pack("<" + layout, *values)
        reply = await client.request(115, method, count + struct.pack("<BI", 0, len(body)) + body)
        return streams.StreamIn(reply, client.settings)

    async def star(client, course):
        await call(client, 48, "QIIH", course, 0, 999, 0, count=struct.pack("<I", 1))

    def ranked(stream):
        def entry():
            stream.skip(5)
            return stream.u32(), stream.u32(), stream.extract(datastore_smm.DataStoreMetaInfo).name

        return stream.list(entry)

    async with login(server, 1000) as maker, login(server, 1001) as ann, login(server, 1002) as bob:
        making, playing = (Objects(client, datastore_smm.DataStoreClientSMM) for client in (maker, ann))
        assert await playing.nex.get_application_config(0) == [1, 50, 150]
        assert await playing.nex.get_application_config_string(128) == ["forbidden"]
        dull, best = [await making.post(name.encode() * 1000, name=name) for name in ("Dull", "Best")]
        for client, course in ((ann, dull), (ann, best), (bob, best)):
            await star(client, course)
        for client in (ann, maker):
            with refused("DataStore::OperationNotAllowed"):
                await star(client, best)

        condition, page = (0, 9, -1, 0, 0), (0, 8, 0, 10)
        assert ranked(await call(bob, 49, "I BIbii B BIII", 0, *condition, 0, *page)) == [
            (1, 2, "Best"),
            (2, 1, "Dull"),
        ]
        assert ranked(await call(bob, 50, "IIQB", 0, 1, dull, 0)) == [(0, 1, "Dull")]
        assert await playing.get(best) == b"Best" * 1000
